"""Holds many sentences as the ids and values that the student reads, as the binary computes them."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from readlevel_train import worker
from readlevel_train.arrays import Floats, Ints
from readlevel_train.bundle import Bundle
from readlevel_train.data.vocabulary import PADDING, Vocabulary
from readlevel_train.models.sentence.model import WINDOW

LEVEL = "level"
"""The column that a lexicon adds to a variant."""
FEWEST_OCCURRENCES, MOST_VALUES = 3, 36_000


@dataclass(frozen=True)
class Inputs:
    variant: str
    columns: tuple[str, ...]
    """The first is LEVEL."""
    lexical: tuple[str, ...]
    """The columns that tell which word a token is. They are hidden for a known word, so all such words count alike."""
    features: tuple[str, ...] = ()


@dataclass
class Corpus:
    columns: list[tuple[str, Vocabulary]]
    ids: Ints
    """[tokens, columns], for one sentence after another."""
    starts: Ints
    values: Floats
    """[sentences, features]."""

    @classmethod
    def read(cls, bundle: Bundle, inputs: Inputs, texts: Sequence[str]) -> "Corpus":
        """Have the binary analyse each text as one sentence, with the lexicon of `bundle`."""
        numbering: list[defaultdict[str, int]] = [defaultdict() for _ in inputs.columns]
        for numbers in numbering:
            numbers.default_factory = numbers.__len__
        numbered, starts, values = [array("i") for _ in inputs.columns], [0], []
        flags = ["--variant", inputs.variant, *(["--describe"] if inputs.features else [])]
        for answer in bundle.stream_features(worker.in_messages(texts), *flags):
            chosen = [answer["feature_names"].index(name) for name in inputs.features]
            for sentence in answer["sentences"]:
                table = sentence["variants"][inputs.variant]
                for column, numbers, own in zip(inputs.columns, numbering, numbered, strict=True):
                    own.extend(map(numbers.__getitem__, table[column][:WINDOW]))
                starts.append(len(numbered[0]))
                values.append([sentence["features"][index] for index in chosen])
        columns, ids = [], []
        for column, numbers, own in zip(inputs.columns, numbering, numbered, strict=True):
            seen, counts = list(numbers), np.bincount(own)
            commonest = np.argsort(-counts, kind="stable")[:MOST_VALUES]
            vocabulary = Vocabulary([seen[number] for number in commonest if counts[number] >= FEWEST_OCCURRENCES])
            columns.append((column, vocabulary))
            ids.append(np.array(vocabulary.ids(seen), np.int32)[own])
        return cls(columns, np.stack(ids, axis=1), np.array(starts), np.array(values, np.float32))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def vocabulary(self, column: str) -> Vocabulary:
        return dict(self.columns)[column]

    def highest_levels(self) -> Ints:
        """Return the level of each sentence's hardest listed word, or 0."""
        levels = [0, 0, *(int(value) if value.isdigit() else 0 for value in self.vocabulary(LEVEL).entries)]
        by_token = np.append(np.array(levels)[self.ids[:, 0]], 0)
        return np.where(self.lengths > 0, np.maximum.reduceat(by_token, self.starts[:-1]), 0)

    def batch(self, sentences: Ints) -> tuple[Tensor, Tensor]:
        """Return the padded ids and the values of some sentences."""
        lengths = self.starts[sentences + 1] - self.starts[sentences]
        places = np.arange(max(lengths.max(), 1))
        ids = self.ids[np.minimum(self.starts[sentences, None] + places, len(self.ids) - 1)]
        ids[places >= lengths[:, None]] = PADDING
        return torch.from_numpy(ids), torch.from_numpy(self.values[sentences])
