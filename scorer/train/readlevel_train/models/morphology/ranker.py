"""Fits the ranker: a linear-chain conditional random field over each word's candidates.

Labels are partial, since no source gives lemma, tag and segments at once. The fit raises the probability of all paths
that agree with them.
"""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from readlevel_train.models.morphology.lattice import Position

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

BUCKETS = 1 << 20
UNITS_PER_NAT = 16
PENALTY = 0.5
ITERATIONS = 120


class Graph:
    """Candidates as nodes, and pairs of neighbours as edges, both in the order of their place in the sentence.

    One array operation then takes a step of the forward-backward algorithm in all sentences at once.
    """

    def __init__(self, token: Ints, previous: Ints, place: Ints) -> None:
        """Take each node's token, and each token's predecessor (-1 for a sentence's first) and place."""
        self.token, self.tokens = token, len(previous)
        sizes = np.bincount(token, minlength=self.tokens)
        self.first = np.concatenate([[0], np.cumsum(sizes)])
        incoming = np.where(previous < 0, 0, sizes[previous])[token]
        self.target = np.repeat(np.arange(len(token)), incoming)
        within = np.arange(len(self.target)) - np.repeat(np.cumsum(incoming) - incoming, incoming)
        self.source = self.first[previous[token[self.target]]] + within
        places = np.arange(place[-1] + 2)
        self.node_bounds = np.searchsorted(place[token], places)
        self.edge_bounds = np.searchsorted(place[token[self.target]], places)

    def marginals(self, node_scores: Floats, edge_scores: Floats) -> tuple[float, Floats, Floats]:
        """Return the logarithm of the sum over paths, and the probability of each node and each edge."""
        factors = np.exp(edge_scores + node_scores[self.target])
        forward, backward = np.ones(len(self.token)), np.ones(len(self.token))
        total, bounds = 0.0, self.node_bounds
        for place in range(1, len(bounds) - 1):
            nodes, edges = slice(*bounds[place : place + 2]), slice(*self.edge_bounds[place : place + 2])
            mass = np.bincount(self.target[edges] - nodes.start, forward[self.source[edges]] * factors[edges])
            token = self.token[nodes] - self.token[nodes.start]
            sums = np.bincount(token, mass)
            forward[nodes] = mass / sums[token]
            factors[edges] /= sums[token][self.target[edges] - nodes.start]
            total += np.log(sums).sum()
        for place in range(len(bounds) - 2, 0, -1):
            nodes, edges = slice(*bounds[place - 1 : place + 1]), slice(*self.edge_bounds[place : place + 2])
            factors[edges] *= backward[self.target[edges]]
            source, size = self.source[edges] - nodes.start, nodes.stop - nodes.start
            going_on = np.bincount(source, minlength=size) > 0
            backward[nodes] = np.where(going_on, np.bincount(source, factors[edges], size), 1)
        return total, forward * backward, forward[self.source] * factors


class Paths:
    """The paths through some of the candidates, with the hash buckets of their features."""

    def __init__(self, graph: Graph, features: sparse.csr_array, to_previous: Ints, to_next: Ints) -> None:
        self.graph, self.node_features = graph, features
        links = to_next[graph.source] ^ to_previous[graph.target]
        self.edge_features = _matrix(links.ravel(), np.full(len(links), links.shape[1]))

    def uses(self) -> Floats:
        counts: Floats = self.node_features.sum(axis=0) + self.edge_features.sum(axis=0)
        return counts

    def keep(self, buckets: Ints) -> None:
        self.node_features, self.edge_features = self.node_features[:, buckets], self.edge_features[:, buckets]

    def log_sum(self, weights: Floats) -> tuple[float, Floats]:
        """Return the logarithm of the sum over paths, and its gradient."""
        total, nodes, edges = self.graph.marginals(self.node_features @ weights, self.edge_features @ weights)
        return total, nodes @ self.node_features + edges @ self.edge_features


def fit(lattices: Sequence[Sequence[Position]]) -> bytes:
    """Return a signed byte for each bucket."""
    every, agreeing = _paths(lattices)
    # A feature that is never right and seldom wrong would only add noise to the features that share its bucket.
    buckets = np.flatnonzero((agreeing.uses() > 0) | (every.uses() >= 8))
    every.keep(buckets)
    agreeing.keep(buckets)
    # Steps in the weights of common features are scaled down, which makes the search several times shorter.
    scale = (1 + agreeing.uses() / 20) ** -0.5

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        (whole, expected), (part, wanted) = every.log_sum(weights), agreeing.log_sum(weights)
        penalty = PENALTY * float(weights @ weights) / 2
        return whole - part + penalty, (expected - wanted + PENALTY * weights) * scale

    found = optimize.minimize(
        loss, np.zeros(len(buckets)), jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}
    )
    weights = np.zeros(BUCKETS, np.int8)
    weights[buckets] = np.clip(np.round(found.x * scale * UNITS_PER_NAT), -127, 127)
    return weights.tobytes()


def unfitted() -> bytes:
    return bytes(BUCKETS)


def _paths(lattices: Sequence[Sequence[Position]]) -> tuple[Paths, Paths]:
    """Return the paths through all candidates, and those through the ones that agree with the labels."""
    order = sorted((place, sentence) for sentence, each in enumerate(lattices) for place in range(len(each)))
    numbers = {each: number for number, each in enumerate(order)}
    previous = np.array([numbers.get((place - 1, sentence), -1) for place, sentence in order])
    places = np.array([place for place, _ in order])
    positions = [lattices[sentence][place] for place, sentence in order]
    candidates = [candidate for position in positions for candidate in position.candidates]
    token = np.repeat(np.arange(len(order)), [len(position.candidates) for position in positions])
    sizes = np.array([each.features.count(" ") + 1 if each.features else 0 for each in candidates])
    features = _matrix(_numbers(each.features for each in candidates), sizes)
    to_previous = _numbers(each.to_previous for each in candidates).reshape(len(candidates), -1)
    to_next = _numbers(each.to_next for each in candidates).reshape(len(candidates), -1)

    def through(nodes: Ints) -> Paths:
        return Paths(Graph(token[nodes], previous, places), features[nodes], to_previous[nodes], to_next[nodes])

    agreeing = np.fromiter(itertools.chain.from_iterable(position.agreeing() for position in positions), bool)
    return through(np.arange(len(candidates))), through(np.flatnonzero(agreeing))


def _numbers(values: Iterable[str]) -> Ints:
    return np.fromstring(" ".join(values), np.int64, sep=" ")


def _matrix(buckets: Ints, sizes: Ints) -> sparse.csr_array:
    starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    return sparse.csr_array((np.ones(len(buckets)), buckets.astype(np.int32), starts), shape=(len(sizes), BUCKETS))
