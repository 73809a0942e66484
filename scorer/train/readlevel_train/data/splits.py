"""Splits labelled data into folds."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from readlevel_train.arrays import Ints


def folds(groups: Sequence[Hashable], count: int, seed: int) -> Ints:
    """Return each item's fold, from 0. A group stays in one fold, and the folds have about the same size."""
    sizes = Counter(groups)
    names = list(sizes)
    filled = np.zeros(count)
    fold_of = {}
    for index in np.random.default_rng(seed).permutation(len(names)):
        fold_of[names[index]] = fold = int(filled.argmin())
        filled[fold] += sizes[names[index]]
    return np.array([fold_of[group] for group in groups])
