"""Fits a bundle's cut points, confidence and document level, on the scores that the binary gives held-out sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from readlevel_train import cards, worker
from readlevel_train.arrays import Floats, Ints
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import splits
from readlevel_train.data.barec import Sentence
from readlevel_train.models.head import Head, Linear
from readlevel_train.worker import Json

CUT_STEP = 0.05
NARROWEST_LEVEL = 8
"""The fewest steps between two cuts, so that the model can give every level."""
BLUR = 0.25
"""Scores are blurred by this much while the cuts are fitted, so that no single sentence decides a cut."""
WITHIN_ONE_WEIGHT, ACCURACY_WEIGHT = 0.15, 0.1
HARDEST = "score.top2"
"""The summary that a document's level is fitted on: the mean score of its two hardest sentences."""
FEWEST_DOCUMENTS = 20
CONFIDENCE_BANDS = (0.0, 0.4, 0.6, 0.8, 1.0)


def fit_cuts(scores: Floats, gold: Ints, levels: int) -> list[float]:
    """Return the scores at which levels 2 and up begin. They maximise QWK and, with less weight, both accuracies."""
    grid = np.arange(-levels, 2 * levels, CUT_STEP)
    below = np.stack([expit((grid[:, None] - scores[gold == level + 1]) / BLUR).sum(axis=1) for level in range(levels)])
    apart = np.abs(np.subtract(*np.indices((levels, levels))))
    reward = WITHIN_ONE_WEIGHT * (apart <= 1) + ACCURACY_WEIGHT * (apart == 0)

    def objective(places: Ints) -> float:
        if np.diff([0, *places, len(grid) - 1]).min() < NARROWEST_LEVEL:
            return -np.inf
        shares = np.diff(below[:, [0, *places, -1]], axis=1) / len(gold)
        by_chance = max(shares.sum(axis=1) @ apart**2 @ shares.sum(axis=0), 1e-9)
        return float((shares * (reward - apart**2 / by_chance)).sum())

    # The search starts from the cuts that give the scores the gold levels' mean and spread.
    shrink = np.clip(scores.std() / max(gold.std(), 1e-6), (NARROWEST_LEVEL + 1) * CUT_STEP, 1)
    start = np.clip(scores.mean(), 1, levels) + shrink * (np.arange(1.5, levels) - gold.mean())
    places = np.searchsorted(grid, start)
    runs = [np.isin(np.arange(levels - 1), range(i, j)) for j in range(levels) for i in range(j)]
    moves = [sign * run for run in runs for sign in (1, -1)]
    best, before = objective(places), -np.inf
    while best > before:
        before = best
        for move in moves:
            if (tried := objective(places + move)) > best + 1e-6:
                best, places = tried, places + move
    return [round(float(cut), 2) for cut in grid[places]]


def fit_confidence(uncalibrated: Floats, within_one: np.ndarray) -> Json:
    """Return the manifest's "confidence": a logistic regression from a model's confidence to how often it is right."""
    if within_one.all() or not within_one.any():
        return {"slope": 1, "intercept": 0}
    fitted = LogisticRegression().fit(logit(uncalibrated.clip(1e-4, 1 - 1e-4))[:, None], within_one)
    return {"slope": round(float(fitted.coef_[0, 0]), 4), "intercept": round(float(fitted.intercept_[0]), 4)}


def fit_document_level(hardest: Floats, gold: Ints) -> Linear | None:
    """Return a line through the documents' hardest scores, or None if the documents are too few or all alike.

    The line keeps the spread of the gold levels. Least squares would pull every document toward their mean, which lifts
    an easy story when the labelled documents are hard ones.
    """
    if len(gold) < FEWEST_DOCUMENTS or not hardest.std() or not gold.std():
        return None
    slope = float(gold.std() / hardest.std())
    return Linear(float(gold.mean() - slope * hardest.mean()), {HARDEST: slope}) if slope >= 1e-4 else None


class HeldOut:
    """Labelled sentences that a model did not learn from, by document. A document's gold level is its hardest's."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        by_document = defaultdict(list)
        for sentence in sentences:
            by_document[sentence.document].append(sentence)
        documents = list(by_document.values())
        self.sentences = [sentence for document in documents for sentence in document]
        self.messages: list[Json] = [
            {"id": name[-80:], "sentences": [each.text for each in own]} for name, own in by_document.items()
        ]
        self.gold = np.array([sentence.level for sentence in self.sentences])
        self.owners = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
        """Each sentence's document."""
        self.document_gold = np.array([max(sentence.level for sentence in document) for document in documents])


def column(answers: Sequence[Json], key: str) -> np.ndarray:
    """Return one field of all the sentences in the binary's answers."""
    return np.array([sentence.get(key, 0) for answer in answers for sentence in answer["sentences"]])


def confidence_table(confidences: Floats, within_one: np.ndarray) -> str:
    """Return a model card's table of how often sentences are within one level, by their confidence."""
    bands = np.digitize(confidences, CONFIDENCE_BANDS[1:-1])
    rows = [
        [
            "{} to {}".format(*CONFIDENCE_BANDS[band : band + 2]),
            own.sum(),
            confidences[own].mean(),
            within_one[own].mean(),
        ]
        for band in np.unique(bands)
        for own in [bands == band]
    ]
    return cards.table(["Confidence", "Sentences", "Mean confidence", "Within one"], rows)


@dataclass(frozen=True)
class Measured:
    """What the binary gave to held-out sentences and documents."""

    held_out: HeldOut
    results: list[Json]

    def sentences(self) -> worker.Agreement:
        return worker.evaluate(self.held_out.gold, column(self.results, "level"))

    def markdown(self) -> str:
        """Return the tables of a model card."""
        gold, sentences = self.held_out.gold, self.sentences()
        agreements = {"sentences": sentences}
        if len(self.results) < len(gold):
            given = [result["level"] for result in self.results]
            agreements["documents"] = worker.evaluate(self.held_out.document_gold, given)
        overall = cards.table(
            ["Measured on", "QWK", "Accuracy", "Within one", "Distance"],
            [
                [
                    f"{each.count:,} {name}",
                    *(f"{x:.3f}" for x in (each.qwk, each.accuracy, each.within_one)),
                    f"{each.distance:.2f}",
                ]
                for name, each in agreements.items()
            ],
        )
        by_level = cards.table(
            ["Gold level", *(each["level"] for each in sentences.levels)],
            [
                ["Sentences", *(each["count"] for each in sentences.levels)],
                ["Mean signed error", *(f"{each['signed_error']:+.1f}" for each in sentences.levels)],
            ],
        )
        near = np.abs(column(self.results, "level") - gold) <= 1
        by_confidence = confidence_table(column(self.results, "confidence"), near)
        return "\n\n".join([overall, by_level, by_confidence])


class Calibration:
    """Calibrates a bundle that has a sentence model, on a scale of `levels`."""

    def __init__(self, bundle: Bundle, sentences: Sequence[Sentence], levels: int) -> None:
        self._bundle, self._held_out, self._levels = bundle, HeldOut(sentences), levels
        # With any cuts, a sentence's score is its expected level.
        answers = self._ask(np.arange(1.5, levels).tolist())
        self._scores, self._has_words = column(answers, "score"), column(answers, "words") > 0
        self._hardest = np.array([answer.get("summary", {}).get(HARDEST, 0) for answer in answers])
        # A document of one sentence gets that sentence's level, whatever the line.
        self._several = np.array([len(set(message["sentences"])) > 1 for message in self._held_out.messages])

        everything = np.ones(len(answers), bool)
        answers = self._ask(self._cuts(everything))
        near = np.abs(column(answers, "level") - self._held_out.gold) <= 1
        self._confidence = fit_confidence(column(answers, "confidence")[self._has_words], near[self._has_words])
        self.bundle = self._fitted(everything)
        """The bundle with the constants that were fitted on all the sentences."""

    def cross_validate(self, folds: int, seed: int) -> Measured:
        """Score each fold of documents with cut points and a document level that were fitted on the other folds."""
        messages, owners = self._held_out.messages, self._held_out.owners
        fold_of = splits.folds(owners.tolist(), folds, seed)[np.searchsorted(owners, np.arange(len(messages)))]
        results: dict[int, Json] = {}
        for fold in np.unique(fold_of):
            inside = np.flatnonzero(fold_of == fold).tolist()
            results.update(zip(inside, self._fitted(fold_of != fold).score(messages[i] for i in inside), strict=True))
        return Measured(self._held_out, [results[index] for index in range(len(messages))])

    def document_level(self, documents: np.ndarray | bool = True) -> Linear | None:
        chosen = documents & self._several
        return fit_document_level(self._hardest[chosen], self._held_out.document_gold[chosen])

    def _ask(self, cuts: list[float]) -> list[Json]:
        return (self._bundle | Part({"decoding": {"cuts": cuts}})).features(self._held_out.messages, "--scores")

    def _cuts(self, documents: np.ndarray) -> list[float]:
        chosen = documents[self._held_out.owners] & self._has_words
        return fit_cuts(self._scores[chosen], self._held_out.gold[chosen], self._levels)

    def _fitted(self, documents: np.ndarray) -> Bundle:
        levels: Json = {"decoding": {"cuts": self._cuts(documents), "confidence": self._confidence}}
        if level := self.document_level(documents):
            levels["head"] = Head(level).json()
        return self._bundle | Part(levels)
