"""Reads and writes a teacher's labels: a TSV file without quoting, which may be compressed with xz."""

import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from readlevel_train import bundle
from readlevel_train.arrays import Floats
from readlevel_train.data import tables
from readlevel_train.errors import InputError

HEADER = "source\tscore\tpercents\ttext"


@dataclass(frozen=True)
class TeacherLabels:
    sources: Sequence[str]
    scores: Floats
    """The expected level of each text."""
    probabilities: Floats
    """[texts, levels]. The file keeps them as whole percents."""
    texts: Sequence[str]

    @classmethod
    def read(cls, path: Path) -> "TeacherLabels":
        header, *lines = tables.read_text(path).rstrip("\r\n").split("\n")
        try:
            sources, scores, percents, texts = zip(*(line.strip("\r").split("\t", 3) for line in lines), strict=True)
            shares = np.array([each.split() for each in percents], np.float32)
            labels = cls(sources, np.array(scores, np.float32), shares / shares.sum(axis=1, keepdims=True), texts)
        except ValueError:
            labels = None
        if labels is None or header.strip() != HEADER:
            raise InputError(
                f"{path} is not a file of a teacher's labels; give it the columns {', '.join(HEADER.split())}"
            )
        return labels

    def write(self, path: Path) -> None:
        percents = np.rint(100 * self.probabilities).astype(int).tolist()
        rows = (
            f"{_one_line(source)}\t{score:.1f}\t{' '.join(map(str, own))}\t{_one_line(text)}"
            for source, score, own, text in zip(self.sources, self.scores, percents, self.texts, strict=True)
        )
        content = bundle.lines([HEADER, *rows])
        path.write_bytes(lzma.compress(content) if path.suffix == ".xz" else content)


def _one_line(text: str) -> str:
    return " ".join(text.split())
