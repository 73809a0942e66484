"""Reads BAREC's sentence files, and has the worker turn sentences into an input variant."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from readlevel_train import worker
from readlevel_train.arrays import Ints
from readlevel_train.data import splits, tables
from readlevel_train.errors import InputError

LEVELS = 19
VARIANTS = ("word", "lex", "d3tok", "d3lex", "morph")

# The published lemma counts hold these dev documents' own labels.
COUNTED_DOCUMENTS = ("BAREC_Majed_0229_", "BAREC_Hindawi_28364852_001")

Columns = dict[str, list[str]]
"""A sentence in one variant: for each column, a value for each token."""


@dataclass(frozen=True)
class Sentence:
    id: str
    text: str
    level: int
    document: str
    domain: str = ""
    text_class: str = ""


def read_sentences(path: Path) -> list[Sentence]:
    """Read a sentence file in BAREC's layout. Without a Document or Block column, each sentence is a document."""
    sentences = []
    for row in tables.read_rows(path, ["Sentence", "Readability_Level_19"]):
        if not row["Sentence"]:
            raise row.error("Sentence is empty; fill it in or remove the row")
        name = row["ID"] or f"{path}:{row.line}"
        level = row.integer("Readability_Level_19", 1, LEVELS)
        document = row["Document"] or row["Block"] or name
        sentences.append(Sentence(name, row["Sentence"], level, document, row["Domain"], row["Text_Class"]))
    if not sentences:
        raise InputError(f"{path} has no sentences below its header; give a file like BAREC's train.csv")
    return sentences


@dataclass(frozen=True)
class Labelled:
    """All the labelled sentences of a data folder: BAREC dev, then the train part of the agreement subset."""

    sentences: list[Sentence]
    reported: np.ndarray
    """Marks the sentences that figures may be measured on: whole dev documents that the lemma counts do not hold."""

    @classmethod
    def read(cls, data: Path) -> "Labelled":
        dev = read_sentences(data / "ar/barec/dev-sentences.csv")
        known = {sentence.id for sentence in dev}
        more = [each for each in read_sentences(data / "ar/barec/agreement-subset.csv") if each.id not in known]
        reported = [each.id in known and not each.document.startswith(COUNTED_DOCUMENTS) for each in dev + more]
        return cls(dev + more, np.array(reported))


def levels(sentences: Sequence[Sentence]) -> Ints:
    return np.array([sentence.level for sentence in sentences])


def folds(sentences: Sequence[Sentence], count: int, seed: int) -> Ints:
    """Return each sentence's fold, by document."""
    return splits.folds([sentence.document for sentence in sentences], count, seed)


def columns(texts: Sequence[str], variant: str) -> list[Columns]:
    """Return each sentence as the worker gives it to a graph. A sentence with no tokens has empty columns."""
    return [
        {name: [sys.intern(value) for value in column or ()] for name, column in sentence["variants"][variant].items()}
        for sentence in worker.sentences("ar", texts, "--variant", variant, "--trim")
    ]
