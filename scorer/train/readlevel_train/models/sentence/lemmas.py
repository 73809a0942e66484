"""Estimates how hard each lemma is from how often it occurs in sentences of each level.

A sentence is as hard as its hardest trait, so a lemma of level d is seldom seen below d, and at any level above it.
Counts at high levels then say little, and counts at low levels much. Inverting that model gives a posterior over d,
with a prior for each band of frequency that is fitted by expectation-maximisation.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.special import softmax

from readlevel_train.arrays import Floats, Ints
from readlevel_train.data import tables
from readlevel_train.data.barec import LEVELS

Counts = dict[str, Floats]
"""For each lemma, its occurrences in sentences of each level."""

FREQUENCY_BANDS = (2, 3, 5, 10, 20, 50, 200)
GROUP_STARTS = (0, 2, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
UNDERRATED = 0.35
"""How likely a label is to lie one level below its hardest lemma's. Each further level is UNDERRATED_DECAY of that."""
UNDERRATED_DECAY = 0.6
PRIOR_COUNT = 4.0
RARE = 5
SCALE = np.arange(1, LEVELS + 1)
VOWEL_MARKS = re.compile("[\u064b-\u0652\u0670]")


def read_counts(path: Path) -> Counts:
    """Read a table with a Lemma column and one for each level. A lemma's rows are added up."""
    columns = [str(level) for level in SCALE]
    counts: Counts = defaultdict(lambda: np.zeros(LEVELS))
    for row in tables.read_rows(path, ["Lemma", *columns]):
        counts[row["Lemma"]] += [row.integer(column, 0, 10**12) for column in columns]
    return dict(counts)


def count(sentences: Iterable[Sequence[str]], levels: Iterable[int]) -> Counts:
    counts: Counts = defaultdict(lambda: np.zeros(LEVELS))
    for lemmas, level in zip(sentences, levels, strict=True):
        for lemma in lemmas:
            counts[lemma][level - 1] += 1
    return dict(counts)


def merged(*parts: Counts) -> Counts:
    """Add tables up under each lemma's unvocalised spelling, which is the one that results show."""
    counts: Counts = defaultdict(lambda: np.zeros(LEVELS))
    for part in parts:
        for lemma, row in part.items():
            counts[VOWEL_MARKS.sub("", lemma)] += row
    return dict(counts)


def includes(whole: Counts, part: Counts) -> bool:
    """Tell whether `whole` appears to include the sentences of `part`.

    In other text a rare lemma turns up at a level where it was seen before about one time in four.
    """
    rare = [(row, whole.get(lemma, 0 * row)) for lemma, row in part.items() if np.sum(whole.get(lemma, 0)) <= RARE]
    return len(rare) >= 100 and sum(bool(row @ counted) for row, counted in rare) > len(rare) / 2


def word_level(counts: Floats) -> int:
    """Return the level of the easiest sentences that hold a lemma.

    The easiest occurrences are skipped, one for each power of ten, since a common lemma's are often labelling errors.
    """
    return int((counts.cumsum() <= math.floor(math.log10(counts.sum()))).sum()) + 1


class Difficulty:
    """The model, fitted to a table of counts, [lemmas, levels]. Its methods take any such table."""

    def __init__(self, counts: Floats) -> None:
        self._shares = (counts.sum(axis=0) + 1) / (counts.sum() + LEVELS)
        own, seen = SCALE[:, None], SCALE
        likelihood = np.where(seen < own, UNDERRATED * UNDERRATED_DECAY ** (own - seen - 1.0), 1) * self._shares
        self._log_likelihood = np.log(likelihood / likelihood.sum(axis=1, keepdims=True))
        self._priors = np.full((len(FREQUENCY_BANDS) + 1, LEVELS), 1 / LEVELS)
        for _ in range(20):
            totals = np.ones_like(self._priors)
            np.add.at(totals, _band(counts), self.posterior(counts))
            self._priors = totals / totals.sum(axis=1, keepdims=True)

    def posterior(self, counts: Floats) -> Floats:
        """Return the probability that each lemma is of each level."""
        logits = counts @ self._log_likelihood.T + np.log(self._priors[_band(counts)])
        return np.asarray(softmax(logits, axis=1))

    def statistics(self, counts: Floats) -> Floats:
        """Return what a model is shown of each lemma. Every column lies within about -3 to 3."""
        total = counts.sum(axis=1, keepdims=True)
        posterior = self.posterior(counts)
        smoothed = counts + PRIOR_COUNT * self._shares
        smoothed /= smoothed.sum(axis=1, keepdims=True)
        at_least = 1 - posterior.cumsum(axis=1)[:, [start - 1 for start in GROUP_STARTS[1:]]]
        lift = np.log(np.add.reduceat(smoothed, GROUP_STARTS, axis=1) / np.add.reduceat(self._shares, GROUP_STARTS))
        quantiles = [(counts.cumsum(axis=1) <= share * total).sum(axis=1) for share in (0, 0.1, 0.5)]
        summary = [
            (posterior @ SCALE - 9) / 3,
            smoothed @ SCALE - self._shares @ SCALE,
            np.log1p(total[:, 0]) / 2 - 1.5,
            2.0 * (total[:, 0] == 0),
            *(np.where(total[:, 0] > 0, quantile - 10, 0) / 4 for quantile in quantiles),
        ]
        return np.column_stack([*summary, 2 * at_least, lift.clip(-3, 3)]).astype(np.float32)


def _band(counts: Floats) -> Ints:
    return np.asarray(np.digitize(counts.sum(axis=1), FREQUENCY_BANDS))
