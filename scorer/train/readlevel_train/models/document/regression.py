"""Scores a document by three ridge regressions: one among the lower levels, one among the upper, one to blend them.

The features that separate grade 1 from grade 3 differ from those that separate primary from high school, so a single
regression fits both badly. The blend, the correction for short texts and the cut points use out-of-fold outputs.
"""

from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge

from readlevel_train.arrays import Floats, Ints
from readlevel_train.bundle import Part
from readlevel_train.data.labels import Labels, share_cuts
from readlevel_train.data.texts import Texts
from readlevel_train.models.document.linear import Curve, Design, Weights

INNER_FOLDS = 5
SOFTNESS = 0.8
"""Flattens the blend, so that a text near the split does not leap across the scale when a sentence changes."""
FEWEST_TO_DRIFT = 10


@dataclass(frozen=True)
class Settings:
    split: int
    """The highest of the lower levels."""
    penalties: tuple[float, float, float]
    """The ridge penalties of the blend, the lower levels and the upper ones."""
    long_enough: int
    """A window of at least this many words needs no correction for being short."""


class Head(torch.nn.Module):
    """Turns the three regressions' outputs for a window into its score."""

    def __init__(self, drift: Curve, slope: float, intercept: float) -> None:
        super().__init__()
        self.drift, self.slope, self.intercept = drift, slope, intercept
        self.bounds = -np.inf, np.inf
        """One odd window must not outweigh the rest of a document."""

    def forward(self, outputs: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
        corrected = outputs - self.drift(words.clamp(min=1).log())
        upper = torch.sigmoid(self.slope * corrected[:, :1] + self.intercept)
        score: torch.Tensor = (1 - upper) * corrected[:, 1:2] + upper * corrected[:, 2:]
        return score.clamp(*self.bounds)

    def scores(self, outputs: Floats, words: Floats) -> Floats:
        scores: Floats = self(torch.tensor(outputs).float(), torch.tensor(words[:, None])).numpy()[:, 0]
        return scores


class Regression:
    def __init__(self, texts: Texts, design: Design, labels: Labels, settings: Settings) -> None:
        """Windows smaller than the design's show how the outputs drift on short texts."""
        self._design, self._settings, self._size = design, settings, design.size
        used = labels.weights > 0
        self.windows = {
            size: each.of(used if size == design.size else labels.gold) for size, each in texts.windows.items()
        }
        self._rows = {size: design.rows(each) for size, each in self.windows.items()}
        self._used = np.flatnonzero(used)
        self._documents = sparse.csr_array(self.windows[design.size].by_document(self._rows[design.size]))

    def fit(self, labels: Labels) -> Part:
        """Return a classifier fitted on the labels that this was made with, or on a part of them."""
        out_of_fold = {size: np.zeros((rows.shape[0], 3)) for size, rows in self._rows.items()}
        for held in labels.folds(INNER_FOLDS):
            weights = self._regress(labels.without(held))
            for size, outputs in out_of_fold.items():
                chosen = np.flatnonzero(held[self.windows[size].owners])
                outputs[chosen] = weights(self._rows[size][chosen])
        whole, gold = self.windows[self._size], labels.gold[self._used]
        levels, drift = labels.levels[labels.gold], self._drift(out_of_fold, labels.gold)
        corrected = out_of_fold[self._size] - drift(torch.tensor(np.log(whole.words[:, None]))).numpy()
        head = Head(drift, *self._blend(whole.by_document(corrected)[gold, :1], levels > self._settings.split))
        scores = whole.by_document(head.scores(out_of_fold[self._size], whole.words))[gold]
        margin = scores.std() / 2
        head.bounds = float(scores.min() - margin), float(scores.max() + margin)
        cuts = share_cuts(scores, labels.shares()).round(4).tolist()
        return self._design.part(self._regress(labels), head) | Part({"classifier": {"cuts": cuts}})

    def _regress(self, labels: Labels) -> Weights:
        levels, weights, gold = (each[self._used] for each in (labels.levels, labels.weights, labels.gold))
        split = self._settings.split
        problems = [
            (np.maximum(levels, split - 1), weights),
            (levels, weights * gold * (levels <= split)),
            (levels, weights * (levels > split)),
        ]
        return reduce(
            or_,
            (
                self._ridge(*problem, penalty)
                for problem, penalty in zip(problems, self._settings.penalties, strict=True)
            ),
        )

    def _ridge(self, levels: Floats | Ints, weights: Floats | Ints, penalty: float) -> Weights:
        rows = np.flatnonzero(weights)
        if len(set(levels[rows])) < 2:
            constant = levels[rows[0]] if len(rows) else self._settings.split
            return Weights(np.zeros((self._documents.shape[1], 1), dtype=np.float32), np.array([constant]))
        ridge = Ridge(penalty, solver="sparse_cg", tol=1e-3).fit(self._documents[rows], levels[rows], weights[rows])
        return Weights(ridge.coef_[:, None], np.array([ridge.intercept_]))

    def _drift(self, outputs: dict[int, Floats], gold: np.ndarray) -> Curve:
        """Measure how far the outputs for excerpts lie from those for the long documents that they were cut from."""
        whole, long_enough = self.windows[self._size], self._settings.long_enough
        own = np.zeros((len(gold), 4))
        own[self._used] = whole.by_document(np.column_stack([outputs[self._size], whole.words]))
        long = gold & (own[:, 3] >= long_enough)
        words, drifts = [1.0, float(long_enough)], [np.zeros(3)] * 2
        for size in sorted(self.windows, reverse=True):
            if size < long_enough and long.sum() >= FEWEST_TO_DRIFT:
                owners = self.windows[size].owners
                drifts[0] = (outputs[size] - own[owners, :3])[long[owners]].mean(axis=0)
                words.insert(1, size)
                drifts.insert(1, drifts[0])
        return Curve(np.log(words), np.array(drifts))

    @staticmethod
    def _blend(outputs: Floats, upper: np.ndarray) -> tuple[float, float]:
        if upper.all() or not upper.any():
            return 0.0, 10.0 if upper.all() else -10.0
        logistic = LogisticRegression(C=10).fit(outputs, upper)
        return float(SOFTNESS * logistic.coef_[0, 0]), float(SOFTNESS * logistic.intercept_[0])
