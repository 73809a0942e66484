"""Reads the public corpora behind the built-in bundles, and fixes their folds."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from readlevel_train import worker
from readlevel_train.arrays import Floats, Ints
from readlevel_train.data import labelled_documents, splits, tables
from readlevel_train.worker import Json

FOLDS = 5
BANDS = ["easy", "medium", "difficult"]
OPENING = re.compile(r"\s*(?:\S+\s*){1,250}")


@dataclass(frozen=True)
class Labelled:
    language: str
    texts: list[str]
    levels: Ints
    groups: Ints
    folds: Ints
    untouched: np.ndarray
    """Marks the half whose scores took no part in choosing methods and settings."""

    def messages(self) -> list[Json]:
        return [{"id": str(number), "language": self.language, "text": text} for number, text in enumerate(self.texts)]

    def held_out(self) -> list[np.ndarray]:
        """Return each fold that has documents, as a mask over the documents."""
        return [self.folds == fold for fold in np.unique(self.folds)]


def grades(data: Path) -> Labelled:
    """Passages with one title, or with shared text, make a group."""
    rows = [row for _, row in tables.read_records(data / "vi/grades.jsonl.xz")]
    texts = [row["text"] for row in rows]
    groups = labelled_documents.groups([labelled_documents.Document(row["text"], "", row["title"], "") for row in rows])
    hashes = _hashes([min(texts[other] for other in np.flatnonzero(groups == group)) for group in groups])
    levels = np.array([int(row["grade"]) for row in rows])
    return Labelled("vi", texts, levels, groups, hashes % FOLDS, hashes // FOLDS % 2 == 1)


def primary(data: Path, graded: Labelled) -> Labelled:
    """Return the passages of grades 1 to 5. One that shares text with a graded passage is in that one's fold."""
    rows = [row for _, row in tables.read_records(data / "vi/primary.jsonl.xz")]
    texts = [row["text"] for row in rows]
    documents = [labelled_documents.Document(text, "", "", "") for text in graded.texts + texts]
    theirs, groups = np.split(labelled_documents.groups(documents), [len(graded.texts)])
    fold_of = dict(zip(theirs, graded.folds, strict=True))
    folds = np.array([fold_of.get(group, group % FOLDS) for group in groups])
    return Labelled("vi", texts, np.array([row["grade"] for row in rows]), groups, folds, np.zeros(len(rows), bool))


def bands(data: Path, graded: Labelled) -> Labelled:
    """Return the first 250 syllables of each document, unless they are refused or share text with a graded passage.

    A source stays within one fold. There are four folds, since the difficult band has four sources.
    """
    taken = set().union(*map(labelled_documents.ngrams, graded.texts))
    rows = [
        row | {"text": found[0]}
        for _, row in tables.read_records(data / "vi/bands.jsonl.xz")
        if (found := OPENING.match(row["text"])) and len(labelled_documents.ngrams(found[0]) & taken) < 5
    ]
    answers = worker.features(({"id": "opening", "text": row["text"]} for row in rows), "--variant", "text")
    rows = [row for row, answer in zip(rows, answers, strict=True) if answer.get("language") == "vi"]
    sources = np.array([row["source"] for row in rows])
    levels, folds = np.array([BANDS.index(row["band"]) + 1 for row in rows]), np.zeros(len(rows), int)
    for level in np.unique(levels):
        folds[levels == level] = splits.folds(sources[levels == level].tolist(), 4, seed=0)
    return Labelled("vi", [row["text"] for row in rows], levels, np.arange(len(rows)), folds, np.zeros(len(rows), bool))


def onestop(data: Path) -> Labelled:
    """The three versions of an article make a group."""
    rows = [row for _, row in tables.read_records(data / "en/onestop.jsonl.xz")]
    articles, levels = np.array([row["article"] for row in rows]), np.array([int(row["level"]) for row in rows])
    groups, hashes = np.unique(articles, return_inverse=True)[1], _hashes(articles.tolist())
    texts = [row["text"] for row in rows]
    return Labelled("en", texts, levels, groups, hashes % FOLDS, hashes // FOLDS % 2 == 1)


def cefr_sentences(data: Path) -> tuple[list[str], Floats]:
    """Return CEFR-SP's sentences and the mean of their two teachers' levels."""
    rows = [line.split("\t") for line in tables.read_text(data / "en/cefr-sp-wikiauto.tsv.xz").splitlines()]
    return [row[0] for row in rows], np.array([row[1:] for row in rows], float).mean(axis=1)


def _hashes(names: list[str]) -> Ints:
    return np.array([zlib.crc32(name.encode()) for name in names])
