"""Fits the linear functions of a document head, on the summaries that the binary gives labelled documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from readlevel_train.arrays import Floats, Ints
from readlevel_train.bundle import Bundle
from readlevel_train.data.texts import tally
from readlevel_train.data.vocabulary import Vocabulary
from readlevel_train.worker import Json

EMBEDDING = "embedding."
STEADY = ("score.p90", "score.p75", "score.p50", "score.p25", "score.mean", "score.weighted_mean", "sentence.log_words")
"""The summaries that do not grow with a text's length."""
GRADES = 14
CEILING_SHARE = 0.9
"""The share of the sentences in books of a grade that lie at or below its ceiling."""


@dataclass(frozen=True)
class Summaries:
    names: list[str]
    rows: Floats
    sentence_levels: list[Ints]
    words: sparse.csr_array
    """Each document's share of each word of a vocabulary. A graph can add a weight for each word to its embedding."""

    @classmethod
    def of(cls, bundle: Bundle, messages: Sequence[Json], forms: Vocabulary | None = None) -> "Summaries":
        """Have the binary summarise documents. With `forms`, the words of the variant "word" are counted too."""
        summaries, levels, words = [], [], []
        for answer in bundle.stream_features(messages, "--scores", *(["--variant", "word"] if forms else [])):
            sentences = [each for each in answer["sentences"] if each["words"]]
            summaries.append(answer["summary"])
            levels.append(np.array([each["level"] for each in sentences]))
            ids = forms.ids(form for each in sentences for form in each["variants"]["word"]["form"]) if forms else []
            words.append(ids)
        rows = np.array([list(summary.values()) for summary in summaries])
        return cls(list(summaries[0]), rows, levels, sparse.csr_array(normalize(tally(words, len(forms or [0])), "l1")))

    def __getitem__(self, chosen: np.ndarray | slice) -> "Summaries":
        indexes = np.arange(len(self.rows))[chosen]
        return Summaries(
            self.names, self.rows[indexes], [self.sentence_levels[i] for i in indexes], self.words[indexes]
        )

    def columns(self, names: Sequence[str]) -> Floats:
        return self.rows[:, [self.names.index(name) for name in names]]

    @property
    def shortness(self) -> Floats:
        return self.columns(["shortness"])[:, 0]


class Design:
    """Scales groups of inputs, and the words, so that each has a given total variance in a sample of documents."""

    def __init__(self, sample: Summaries, groups: Sequence[tuple[Sequence[str], float]], words: float = 0) -> None:
        self._names, scales = [name for names, _ in groups for name in names], []
        for names, variance in groups:
            deviations = sample.columns(names).std(axis=0)
            own = 1 / (deviations + 0.05)  # A unit that hardly ever fires stays small.
            scales.append(own * np.sqrt(variance / ((own * deviations) ** 2).sum()))
        self._mean, self._scales = sample.columns(self._names).mean(axis=0), np.concatenate(scales)
        shares = sample.words.mean(axis=0)
        rarity = (shares + 2e-5) ** -0.25
        total = ((sample.words.power(2).mean(axis=0) - shares**2) * rarity**2).sum()
        self._word_scales = rarity * np.sqrt(words / total) if words else None

    def matrix(self, summaries: Summaries) -> Floats | sparse.csr_array:
        dense = (summaries.columns(self._names) - self._mean) * self._scales
        if self._word_scales is None:
            return dense
        return sparse.hstack([sparse.csr_array(dense), summaries.words * self._word_scales], format="csr")

    def linear(self, coefficients: Floats, intercept: float) -> "Linear":
        """Return the function that a model's coefficients over `matrix` stand for."""
        weights, rest = np.split(coefficients, [len(self._names)])
        weights = weights * self._scales
        words = None if self._word_scales is None else rest * self._word_scales
        return Linear(
            float(intercept - self._mean @ weights), dict(zip(self._names, weights.tolist(), strict=True)), words
        )

    def ridge(self, summaries: Summaries, targets: Floats, penalty: float, weights: Floats | None = None) -> "Linear":
        fitted = Ridge(penalty, tol=1e-5).fit(self.matrix(summaries), targets, weights)
        return self.linear(fitted.coef_, fitted.intercept_)


@dataclass(frozen=True)
class Linear:
    intercept: float
    weights: dict[str, float]
    words: Floats | None = None
    curve: Sequence[tuple[float, float]] = ()
    gate: "Linear | None" = None
    short: "Linear | None" = None
    """What a worker uses in its place for a text of few words."""

    def sums(self, summaries: Summaries) -> Floats:
        """Return what the curve is applied to."""
        sums = self.intercept + summaries.columns(list(self.weights)) @ list(self.weights.values())
        sums = sums if self.words is None else sums + summaries.words @ self.words
        return np.asarray(sums if self.gate is None else sums * self.gate.curved(self.gate.sums(summaries)))

    def curved(self, sums: Floats) -> Floats:
        return np.asarray(np.interp(sums, *np.transpose(self.curve)))

    def through(self, points: Sequence[tuple[float, float]]) -> "Linear":
        """Return the function with a curve through those of the points that keep it rising."""
        curve: list[tuple[float, float]] = []
        for x, y in sorted((round(float(x), 3), round(float(y), 3)) for x, y in points):
            if not curve or (x > curve[-1][0] and y >= curve[-1][1]):
                curve.append((x, y))
        return replace(self, curve=curve)

    def json(self, inputs: Sequence[str]) -> Json:
        weights = [round(self.weights.get(name, 0.0), 6) for name in inputs]
        others = {name: each.json(inputs) for name, each in (("gate", self.gate), ("short", self.short)) if each}
        curve = {"curve": [list(point) for point in self.curve]} if self.curve else {}
        return {"intercept": round(self.intercept, 6), "weights": weights} | others | curve


@dataclass(frozen=True)
class Grading:
    function: Linear
    length: float
    spread: float
    ceilings: list[int]


@dataclass(frozen=True)
class Head:
    level: Linear
    grade: Grading | None = None
    bands: Sequence[Linear] = ()
    band_levels: Sequence[tuple[int, int]] = ()

    def _functions(self) -> list[Linear]:
        return [self.level, *([self.grade.function] if self.grade else []), *self.bands]

    def json(self) -> Json:
        inputs = list(dict.fromkeys(name for function in self._functions() for name in function.weights))
        head: Json = {"inputs": inputs, "level": self.level.json(inputs)}
        if grade := self.grade:
            rest = {"length": grade.length, "spread": round(grade.spread, 2), "ceilings": grade.ceilings}
            head["grade"] = grade.function.json(inputs) | rest
        if self.bands:
            scores = [band.json(inputs) for band in self.bands]
            head["bands"] = [{"name": "band", "scores": scores, "levels": [list(each) for each in self.band_levels]}]
        return head

    def folded(self, size: int) -> tuple["Head", Floats, Floats | None]:
        """Return an equal head that reads one number of the embedding for each function, and what gives those numbers:
        a projection of the whole embedding, and any weights of words. A worker then keeps little for each sentence.
        """
        projection: list[list[float]] = []
        words: list[Floats] = []

        def fold(function: Linear) -> Linear:
            own = [function.weights.get(f"{EMBEDDING}{index}", 0.0) for index in range(size)]
            if not any(own):
                return function
            if own not in projection:
                projection.append(own)
                words.extend([] if function.words is None else [function.words])
            rest = {name: weight for name, weight in function.weights.items() if not name.startswith(EMBEDDING)}
            return replace(function, weights=rest | {f"{EMBEDDING}{projection.index(own)}": 1.0}, words=None)

        level, bands = fold(self.level), [fold(band) for band in self.bands]
        grade = replace(self.grade, function=fold(self.grade.function)) if self.grade else None
        folded = replace(self, level=level, grade=grade, bands=bands)
        return folded, np.array(projection).reshape(-1, size).T, np.transpose(words) if words else None


def matching_quantiles(
    sums: Floats, targets: Floats, shares: Floats, weights: Floats | None = None
) -> list[tuple[float, float]]:
    """Return points of a curve that gives the sums the targets' distribution, which a regression would narrow."""
    x, y = (np.quantile(each, shares, weights=weights, method="inverted_cdf") for each in (sums, targets))
    return list(zip(x, y, strict=True))


def ceilings(grades: Floats, sentence_levels: Sequence[Ints], levels: int) -> list[int]:
    """Return, for each grade, the level that the sentences of texts with about that grade seldom pass."""
    all_levels = np.concatenate(sentence_levels)
    counts = np.array([len(each) for each in sentence_levels])
    found = []
    for grade in range(GRADES):
        apart = np.abs(grades - grade)
        nearness = np.exp(-((apart - apart.min()) ** 2) / 0.5) / counts
        weights = np.repeat(nearness, counts)
        found.append(np.quantile(all_levels, CEILING_SHARE, weights=weights, method="inverted_cdf"))
    return [*np.maximum.accumulate(found[:-1]).astype(int).tolist(), levels]
