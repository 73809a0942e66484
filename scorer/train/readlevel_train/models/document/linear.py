"""Turns windows into rows for linear models, and serves the weights that were fitted on them as one graph.

A row joins a window's terms, the mean vector of its words and its statistical features. A term counts by the root of
its frequency, so a topic's repeated words do not dominate. The export merges the vectors into the terms' weights.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize

from readlevel_train import export
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Part
from readlevel_train.data.texts import WORDS, Texts, Windows
from readlevel_train.models.document.bag import FORMS, Bag, Kind

GRAPH = "document"
MOST_TERMS = 8192


@dataclass(frozen=True)
class FeatureWeights:
    """The weight of each kind of input. Neither these nor a Design depend on labels."""

    terms: Mapping[Kind, float]
    vectors: float
    features: float
    rarity: float
    """The power of the inverse document frequency that weighs a term."""


@dataclass(frozen=True)
class Weights:
    """A column for each output."""

    slopes: Floats
    intercepts: Floats

    def __call__(self, rows: sparse.csr_array) -> Floats:
        outputs: Floats = rows @ self.slopes + self.intercepts
        return outputs

    def __or__(self, other: "Weights") -> "Weights":
        return Weights(np.hstack([self.slopes, other.slopes]), np.hstack([self.intercepts, other.intercepts]))


class Design:
    def __init__(
        self,
        texts: Texts,
        windows: Windows,
        bag: Bag,
        vectors: Floats,
        features: Sequence[int],
        weighting: FeatureWeights,
    ) -> None:
        """Scale the inputs on windows of the served size. `vectors` has a row for each of the bag's forms."""
        self.size, self.bag, self.counts = windows.size, bag, bag.count(texts.sentences)
        self._features, self._names = list(features), [texts.feature_names[index] for index in features]
        counted = windows.sentences @ self.counts
        spread = np.bincount(counted.indices, minlength=bag.size)
        self._scale = ((1 + np.log((1 + counted.shape[0]) / (1 + spread))) ** weighting.rarity).astype(np.float32)
        squares = counted.mean(axis=0) * self._scale**2
        for kind, span in bag.spans.items():
            self._scale[span] *= np.sqrt(self.size * weighting.terms[kind] / max(squares[span].sum(), 1e-9))
        terms = self._terms(windows)
        self._vectors = np.zeros((bag.size, vectors.shape[1]), dtype=np.float32)
        self._vectors[bag.spans[FORMS]] = vectors
        self._vectors *= np.sqrt(weighting.vectors / max((terms @ self._vectors).var(axis=0).sum(), 1e-9))
        self._bounds = np.quantile(windows.features[:, self._features], [0.01, 0.99], axis=0).astype(np.float32)
        clipped = windows.features[:, self._features].clip(*self._bounds)
        self._centre, deviations = clipped.mean(axis=0), clipped.std(axis=0)
        varies = self._bounds[1] - self._bounds[0] > 1e-6
        self._stretch = varies * np.sqrt(weighting.features / max(varies.sum(), 1)) / np.maximum(deviations, 1e-9)

    def _terms(self, windows: Windows) -> sparse.csr_array:
        return normalize((windows.sentences @ self.counts).sqrt() @ sparse.diags_array(self._scale))

    def rows(self, windows: Windows) -> sparse.csr_array:
        terms = self._terms(windows)
        features = (windows.features[:, self._features].clip(*self._bounds) - self._centre) * self._stretch
        dense = sparse.csr_array(np.hstack([terms @ self._vectors, features]))
        return sparse.hstack([terms, dense], format="csr", dtype=np.float32)

    def part(self, weights: Weights, head: torch.nn.Module) -> Part:
        """Return a classifier that applies the weights, and gives `head` their outputs and the window's words."""
        terms, vectors, features = np.split(weights.slopes, np.cumsum(self._vectors.shape))
        table = self._scale[:, None] * np.column_stack([terms + self._vectors @ vectors, self._scale])
        slopes = features * self._stretch[:, None]
        module = _Graph(table, self._bounds, slopes, weights.intercepts - self._centre @ slopes, head)
        names, file = [*self._names, WORDS], f"{GRAPH}.onnx.gz"
        return Part(
            {"classifier": {"graph": GRAPH, "window": self.size, "bag": self.bag.entry(), "features": names}},
            {GRAPH: {"file": file, "columns": 2, "values": len(names), "outputs": 1, "window": MOST_TERMS}},
            {file: export.to_onnx(module, columns=2, values=len(names)).SerializeToString(), **self.bag.files()},
        )


def tensor(array: Floats) -> torch.nn.Parameter:
    return torch.nn.Parameter(torch.tensor(np.asarray(array), dtype=torch.float32), requires_grad=False)


class _Graph(torch.nn.Module):
    def __init__(
        self, table: Floats, bounds: Floats, slopes: Floats, intercepts: Floats, head: torch.nn.Module
    ) -> None:
        """`table` has each term's weights and, last, the square of its scale."""
        super().__init__()
        self.table = torch.nn.Embedding.from_pretrained(torch.tensor(np.pad(table, ((1, 0), (0, 0)))).half())
        self.low, self.high, self.slopes, self.intercepts = map(tensor, (*bounds, slopes, intercepts))
        self.head = head

    def forward(self, ids: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
        rows, counts = self.table(ids[..., 0]).float(), ids[..., 1].float().unsqueeze(1)
        length = (counts @ rows[..., -1:]).clamp(min=1e-12).sqrt()
        terms = (counts.sqrt() @ rows[..., :-1] / length).squeeze(1)
        features = torch.minimum(torch.maximum(values[:, :-1], self.low), self.high) @ self.slopes
        outputs: torch.Tensor = self.head(terms + features + self.intercepts, values[:, -1:])
        return outputs


class Curve(torch.nn.Module):
    """A piecewise linear function, constant beyond its ends. It maps [rows, 1] to [rows, columns of `ys`]."""

    def __init__(self, xs: Floats, ys: Floats) -> None:
        super().__init__()
        ys = np.reshape(ys, (len(xs), -1))
        self.starts, self.widths = tensor(xs[:-1]), tensor(np.maximum(np.diff(xs), 1e-6))
        self.first, self.rises = tensor(ys[0]), tensor(np.diff(ys, axis=0))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.first + ((x - self.starts) / self.widths).clamp(0, 1) @ self.rises
