"""Reads a Universal Dependencies treebank, and scores the worker's analysis of its raw text."""

import lzma
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import conllu

from readlevel_train import worker
from readlevel_train.errors import InputError

Span = tuple[int, int]
"""Offsets that leave out spaces, so that two tokenisations of a sentence can be aligned."""


@dataclass(frozen=True)
class Word:
    span: Span
    form: str
    lemma: str
    upos: str
    xpos: str
    head: int
    """The head's index, or -1 for the root."""


@dataclass(frozen=True)
class Tree:
    text: str
    words: list[Word]


def spans(pieces: Iterable[str]) -> list[Span]:
    ends = list(accumulate(len("".join(piece.split())) for piece in pieces))
    return list(zip([0, *ends], ends, strict=False))


def read(path: Path) -> list[Tree]:
    """Return the sentences of an xz-packed CoNLL-U file whose words spell their text."""
    trees = []
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file, fields=["id", "form", "lemma", "upos", "xpos", "morphology", "head"]):
            rows = [row for row in sentence if isinstance(row["id"], int)]
            text, forms = sentence.metadata.get("text", ""), [row["form"] for row in rows]
            if "".join(text.split()) == "".join("".join(forms).split()):
                words = [
                    Word(span, row["form"], row["lemma"], row["upos"], row["xpos"] or "", row["head"] - 1)
                    for row, span in zip(rows, spans(forms), strict=True)
                ]
                trees.append(Tree(text, words))
    if not trees:
        raise InputError(f"{path} holds no sentence with a `# text` line; give a Universal Dependencies file")
    return trees


def score(language: str, trees: Sequence[Tree], model_dir: Path) -> dict[str, float]:
    """Return percentages: F1 of words, tags and heads as in the CoNLL 2018 task, and accuracy on found words."""
    counts: Counter[str] = Counter()
    analysed = worker.sentences(language, [tree.text for tree in trees], "--tokens", model_dir=model_dir)
    for tree, sentence in zip(trees, analysed, strict=True):
        tokens = sentence.get("tokens") or []
        found = spans(tree.text[token["start"] : token["end"]] for token in tokens)
        gold = {word.span: word for word in tree.words}
        counts["both"] += len(found) + len(gold)
        for span, token in zip(found, tokens, strict=True):
            if word := gold.get(span):
                head = found[token["head"] - 1] if token.get("head") else None
                counts["words"] += 1
                counts["upos"] += token["pos"] == word.upos
                counts["lemma"] += token["lemma"] == word.lemma.lower()
                counts["uas"] += head == (tree.words[word.head].span if word.head >= 0 else None)
    f1 = {name: 200 * counts[name] / counts["both"] for name in ("words", "upos", "uas")}
    return f1 | {f"{name}_found": 100 * counts[name] / counts["words"] for name in ("upos", "lemma", "uas")}
