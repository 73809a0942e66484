"""Reads the public corpora behind the built-in bundles, and fixes their folds."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from readlevel_train.arrays import Ints
from readlevel_train.data import labelled_documents, tables
from readlevel_train.worker import Json

FOLDS = 5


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


def onestop(data: Path) -> Labelled:
    """The three versions of an article make a group."""
    rows = [row for _, row in tables.read_records(data / "en/onestop.jsonl.xz")]
    articles, levels = np.array([row["article"] for row in rows]), np.array([int(row["level"]) for row in rows])
    groups, hashes = np.unique(articles, return_inverse=True)[1], _hashes(articles.tolist())
    texts = [row["text"] for row in rows]
    return Labelled("en", texts, levels, groups, hashes % FOLDS, hashes // FOLDS % 2 == 1)


def _hashes(names: list[str]) -> Ints:
    return np.array([zlib.crc32(name.encode()) for name in names])
