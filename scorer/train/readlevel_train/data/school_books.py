"""Reads samples of Saudi school books, each with its grade."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from readlevel_train.arrays import Ints
from readlevel_train.data import splits, tables
from readlevel_train.worker import Json

SAMPLE_WORDS = 400
FOLDS = 5


@dataclass(frozen=True)
class Samples:
    messages: list[Json]
    grades: Ints
    folds: Ints
    """A book, which is one subject in one grade, stays in one fold."""

    @classmethod
    def read(cls, data: Path) -> "Samples":
        books: dict[tuple[int, str], list[str]] = defaultdict(lambda: [""])
        for _, row in tables.read_records(data / "ar/school-books.jsonl.xz"):
            samples = books[row["grade"], row["subject"]]
            if len(samples[-1].split()) >= SAMPLE_WORDS:
                samples.append("")
            samples[-1] += row["text"] + "\n\n"
        found = [(book, text) for book, texts in books.items() for text in texts if len(text.split()) >= SAMPLE_WORDS]
        messages = [{"id": str(number), "text": text} for number, (_, text) in enumerate(found)]
        grades = np.array([grade for (grade, _), _ in found])
        return cls(messages, grades, splits.folds([book for book, _ in found], FOLDS, seed=0))
