"""The levelled picture books, which place the low end of every language's grade and are measured for its card."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from readlevel_train import cards
from readlevel_train.arrays import Floats, Ints
from readlevel_train.bundle import Bundle
from readlevel_train.data import tables
from readlevel_train.worker import Json

GRADES = np.array([0.5, 1.5, 2.5, 3.0, 3.5])
"""The grade of each of the publisher's levels, from its ages: 5 to 6, 6 to 7, and 7 to 10 for the last three."""


@dataclass(frozen=True)
class PictureBooks:
    messages: list[Json]
    levels: Ints

    @classmethod
    def read(cls, data: Path, language: str) -> "PictureBooks":
        records = tables.read_records(data / "picture-book-levels.jsonl.xz")
        rows = [row for _, row in records if row["language"] == language]
        messages = [{"id": str(number), "text": row["text"]} for number, row in enumerate(rows)]
        return cls(messages, np.array([row["level"] for row in rows]))

    @property
    def grades(self) -> Floats:
        return GRADES[self.levels - 1]

    def table(self, bundle: Bundle) -> str:
        given = np.array([result["grade"] for result in bundle.score(self.messages)])
        first = given[self.levels <= 2]
        row = [
            len(given),
            spearmanr(given, self.levels)[0],
            f"{(first <= 2.5).sum()} of {len(first)}",
            np.median(given),
        ]
        return cards.table(["Picture books", "Spearman", "Levels 1 and 2 at grade 2.5 or less", "Median grade"], [row])
