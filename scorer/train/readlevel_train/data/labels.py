"""The documents' levels, groups and weights in training."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from readlevel_train.arrays import Floats, Ints
from readlevel_train.data import splits


@dataclass(frozen=True)
class Labels:
    highest: int
    levels: Floats | Ints
    groups: Ints
    weights: Floats
    """0 for a document that is not learnt from."""
    gold: np.ndarray
    """Marks the documents that were labelled on this scale. Only they are used to fit cut points."""

    @classmethod
    def of(cls, highest: int, levels: Ints, groups: Ints) -> "Labels":
        return cls(highest, levels, groups, np.ones(len(levels)), np.ones(len(levels), dtype=bool))

    def extended(self, levels: Floats | Ints, weights: Floats) -> "Labels":
        """Add documents whose levels are estimated from another scale."""
        groups = self.groups.max() + 1 + np.arange(len(levels))
        return Labels(
            self.highest,
            np.append(self.levels, levels).astype(np.float64),
            np.append(self.groups, groups),
            np.append(self.weights, weights),
            np.pad(self.gold, (0, len(levels))),
        )

    def without(self, held: np.ndarray) -> "Labels":
        return replace(self, weights=self.weights * ~held, gold=self.gold & ~held)

    def folds(self, count: int) -> Iterator[np.ndarray]:
        """Yield a mask of the documents to hold out, for each fold. Groups stay whole."""
        used = self.weights > 0
        folds = np.full(len(used), -1)
        folds[used] = splits.folds(self.groups[used].tolist(), count, seed=0)
        return (folds == fold for fold in range(folds.max() + 1))

    def shares(self) -> Floats:
        """Return each level's share of the gold documents."""
        counts = np.bincount(self.levels[self.gold].astype(int) - 1, minlength=self.highest)
        shares: Floats = counts / counts.sum()
        return shares


def share_cuts(scores: Floats, shares: Floats, weights: Floats | None = None) -> Floats:
    """Return the cuts that give each level its share of the scores. A level with no share gets no score."""
    below = np.cumsum(shares)[:-1]
    cuts = np.quantile(scores, below.clip(0, 1), weights=weights, method="inverted_cdf")
    return np.select([below < 1e-9, below > 1 - 1e-9], [-1e6, 1e6], cuts)
