"""Reads Vietnamese sentences that are cut into words, and scores the worker's word boundaries on them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from readlevel_train import worker
from readlevel_train.data import alignment, tables, treebank


@dataclass(frozen=True)
class Sentence:
    compound: str
    """The syllables that the sentence was written for. They are one word in some sentences and several in others."""
    words: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.words)


def read(path: Path) -> list[Sentence]:
    """Read a table whose sentences have spaces between words, and underscores between the syllables of a word."""
    return [
        Sentence(row["compound"], [word.replace("_", " ") for word in row["sentence"].split()])
        for row in tables.read_rows(path, ["compound", "sentence"])
    ]


def examples(sentences: Sequence[Sentence]) -> list[alignment.Example]:
    """Return examples that teach word boundaries, and neither tags nor heads."""
    return [
        replace(example, words=[replace(word, tag=None, head=None) for word in example.words])
        for example in alignment.align("vi", [_tree(each) for each in sentences], lambda word: (word.upos, word.xpos))
    ]


def score(sentences: Sequence[Sentence], model_dir: Path) -> dict[str, float]:
    """Return how many sentences have their compound "joined" and "apart", and the percentage of each found so."""
    total: Counter[str] = Counter()
    right: Counter[str] = Counter()
    analysed = worker.sentences("vi", [each.text for each in sentences], "--tokens", model_dir=model_dir)
    for sentence, analysis in zip(sentences, analysed, strict=True):
        found = [sentence.text[token["start"] : token["end"]] for token in analysis["tokens"]]
        wanted = _reading(sentence.compound, sentence.words)
        total[wanted] += 1
        right[wanted] += _reading(sentence.compound, found) == wanted
    return {f"{name}_sentences": count for name, count in total.items()} | {
        name: 100 * right[name] / count for name, count in total.items()
    }


def _reading(compound: str, words: Sequence[str]) -> str:
    return "joined" if compound in map(str.lower, words) else "apart"


def _tree(sentence: Sentence) -> treebank.Tree:
    spans = zip(treebank.spans(sentence.words), sentence.words, strict=True)
    return treebank.Tree(sentence.text, [treebank.Word(span, form, form, "X", "", -1) for span, form in spans])
