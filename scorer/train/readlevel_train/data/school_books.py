"""Reads samples of Saudi and Emirati school books, each with its grade."""

import re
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
    def saudi(cls, data: Path) -> "Samples":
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

    @classmethod
    def emirati(cls, data: Path) -> "Samples":
        """Return the textbook units of BAREC dev, which keep their headings, instructions and exercises."""
        units: dict[tuple[int, str, str], list[str]] = defaultdict(list)
        for row in tables.read_rows(data / "ar/barec/dev-sentences.csv", ["Sentence", "Document", "Book"]):
            if grade := re.match(r"Grade (\d+) ", row["Book"]):
                units[int(grade[1]), row["Book"], row["Document"]].append(row["Sentence"])
        messages = [{"id": name, "sentences": sentences} for (_, _, name), sentences in units.items()]
        grades = np.array([grade for grade, _, _ in units])
        return cls(messages, grades, splits.folds([book for _, book, _ in units], FOLDS, seed=0))
