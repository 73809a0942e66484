"""Aligns a treebank's words with the tokens that the worker finds in its text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from readlevel_train import worker
from readlevel_train.data import treebank
from readlevel_train.data.treebank import Tree, Word

WORD_SHAPES = {"lower", "capital", "upper", "mixed"}

Tag = tuple[str, str]
"""A universal tag and a fine one."""


@dataclass(frozen=True)
class AlignedWord:
    """Tokens that the worker should join. They may hold several of the treebank's words, as "don't" does."""

    start: int
    """The index of its first token."""
    form: str
    gold: Word
    """The treebank's word whose lemma, tag and head it takes."""
    tag: Tag | None
    """None for a number or a mark, which the worker tags by its shape, and where the tag is not known."""
    head: int | None
    """The index of its head among the words, -1 for the root, or None where it is not known."""


@dataclass(frozen=True)
class Example:
    columns: dict[str, list[str]]
    """The values of the worker's "unit" variant."""
    words: list[AlignedWord]


def align(language: str, trees: Sequence[Tree], tag_of: Callable[[Word], Tag]) -> list[Example]:
    """Return an example for each tree that has a word and whose every character the worker sees."""
    examples = []
    sentences = worker.sentences(language, [tree.text for tree in trees], "--variant", "unit")
    for tree, sentence in zip(trees, sentences, strict=True):
        columns = sentence["variants"]["unit"]
        tokens = treebank.spans(columns["written"] or [])
        if tokens and tokens[-1][1] == tree.words[-1].span[1] and WORD_SHAPES.intersection(columns["shape"]):
            examples.append(Example(columns, _words(tree, columns, tokens, tag_of)))
    return examples


def _words(
    tree: Tree, columns: dict[str, list[str]], tokens: list[treebank.Span], tag_of: Callable[[Word], Tag]
) -> list[AlignedWord]:
    word_at = [number for number, word in enumerate(tree.words) for _ in range(*word.span)]
    is_word = [shape in WORD_SHAPES for shape in columns["shape"]]
    starts = [
        number
        for number, (start, _) in enumerate(tokens)
        if not (number and is_word[number] and is_word[number - 1] and word_at[start] == word_at[start - 1])
    ]
    groups = list(zip(starts, [*starts[1:], len(tokens)], strict=True))
    aligned_at = [number for number, (a, b) in enumerate(groups) for _ in range(tokens[a][0], tokens[b - 1][1])]
    words = []
    for start, end in groups:
        inside = range(word_at[tokens[start][0]], word_at[tokens[end - 1][1] - 1] + 1)
        word = min((tree.words[number] for number in inside), key=lambda w: (w.head in inside, w.upos == "PUNCT"))
        head = aligned_at[tree.words[word.head].span[0]] if word.head >= 0 else -1
        form = " ".join(columns["form"][start:end])
        words.append(AlignedWord(start, form, word, tag_of(word) if is_word[start] else None, head))
    return words
