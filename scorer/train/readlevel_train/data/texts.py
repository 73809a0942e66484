"""Holds documents as the worker reads them: sentences by column, and windows with their features."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse

from readlevel_train import worker
from readlevel_train.arrays import Floats, Ints
from readlevel_train.errors import InputError
from readlevel_train.worker import Json

VARIANT = "word"
COLUMNS = ("form", "tag", "shape", "frequency")
NAMES = ("Nr", "NNP")
"""The tags of proper nouns."""
WORDS = "length.total_words"


@dataclass(frozen=True, slots=True)
class Sentence:
    columns: dict[str, list[str]]
    words: int
    raw: str
    """What a WordPiece tokenizer is given."""


@dataclass(frozen=True)
class Windows:
    size: int
    sentences: sparse.csr_array
    """A row for each window, with 1 at each of its sentences."""
    features: Floats
    words: Floats
    owners: Ints
    """Each window's document."""

    def of(self, chosen: np.ndarray) -> "Windows":
        """Return the windows of the documents that a mask chooses."""
        rows = np.flatnonzero(chosen[self.owners])
        return Windows(self.size, self.sentences[rows], self.features[rows], self.words[rows], self.owners[rows])

    def by_document(self, rows: Floats) -> Floats:
        """Return the mean row of each document that has windows, weighted by words, to fit a model on documents."""
        owners = np.unique(self.owners, return_inverse=True)[1]
        shares = self.words / np.bincount(owners, self.words)[owners]
        means: Floats = sparse.csr_array((shares, (owners, np.arange(len(owners))))) @ rows
        return means


@dataclass(frozen=True)
class Texts:
    sentences: list[Sentence]
    """Each document's distinct sentences."""
    owners: Ints
    """Each sentence's document."""
    feature_names: list[str]
    windows: dict[int, Windows]
    """By their size."""

    @property
    def words(self) -> Floats:
        return np.array([sentence.words for sentence in self.sentences], dtype=np.float32)

    def features(self, *prefixes: str) -> list[int]:
        """Return the features of some groups, or of all, but none that grows with a text's length."""
        names = enumerate(self.feature_names)
        return [index for index, name in names if "total" not in name and name.startswith(prefixes or "")]


def read(*batches: tuple[Sequence[Json], Sequence[int]], model_dir: Path | None = None) -> Texts:
    """Have the worker analyse batches of document messages, each with the sizes of the windows that it needs.

    Documents are numbered through the batches. A message's id says where it came from.
    """
    flags = ["--variant", VARIANT, "--variant", "raw"]
    lines = chain.from_iterable(
        worker.features(messages, *flags, *(f"--window={size}" for size in sizes), model_dir=model_dir)
        for messages, sizes in batches
    )
    sentences: list[Sentence] = []
    owners: list[int] = []
    found: dict[int, list[tuple[int, list[int], Floats]]] = defaultdict(list)
    names: list[str] = []
    for owner, line in enumerate(lines):
        if "windows" not in line:
            raise InputError(f"{line['id']}: {line.get('error', {}).get('message', 'it has no words; take it out')}")
        names = line["feature_names"]
        distinct = sorted({index for window in line["windows"] for index in window["sentences"]})
        places = {index: place for place, index in enumerate(distinct, len(sentences))}
        sentences += [_sentence(line["sentences"][index]) for index in distinct]
        owners += [owner] * len(distinct)
        for window in line["windows"]:
            members = [places[index] for index in window["sentences"]]
            found[window["size"]].append((owner, members, np.array(window["features"], dtype=np.float32)))
    windows = {size: _windows(size, each, len(sentences), names.index(WORDS)) for size, each in found.items()}
    return Texts(sentences, np.array(owners), names, windows)


def _sentence(line: Json) -> Sentence:
    columns = {column: [sys.intern(value) for value in line["variants"][VARIANT][column]] for column in COLUMNS}
    return Sentence(columns, line["words"], " ".join(line["variants"]["raw"]["text"]))


def _windows(size: int, found: Sequence[tuple[int, list[int], Floats]], sentences: int, words: int) -> Windows:
    owners, members, rows = zip(*found, strict=True)
    features = np.stack(rows)
    return Windows(size, tally(members, sentences), features, features[:, words], np.array(owners))


def tally(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    """Return how often each number below `width` stands in each row."""
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    numbers = np.fromiter((number for row in rows for number in row), dtype=np.int32, count=ends[-1])
    counts = sparse.csr_array((np.ones(len(numbers), dtype=np.float32), numbers, ends), shape=(len(rows), width))
    counts.sum_duplicates()
    return counts
