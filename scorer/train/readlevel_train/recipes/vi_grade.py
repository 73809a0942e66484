"""Rebuilds vi-grade, the Vietnamese level bundle."""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from readlevel_train import bundle, cards, worker
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import own_labels, public_corpora
from readlevel_train.data.public_corpora import Labelled
from readlevel_train.models import head
from readlevel_train.models.student.training_set import WordEffect
from readlevel_train.recipes import options, school_grades
from readlevel_train.recipes.picture_books import PictureBooks
from readlevel_train.worker import Json

log = logging.getLogger(__name__)

NAME, LEVELS = "vi-grade", 12
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EFFECT = WordEffect(alone=[(1, 1), (2, 1.5), (12, 11)], in_easy_sentence=[(1, 1), (2, 1.5), (12, 9)], unseen=7)
FEATURES = (
    *("length.total_syllables", "length.syllables_per_word", "length.letters_per_word"),
    *("origin.sino_per_word", "origin.borrowed_per_word", "origin.dialect_per_word"),
    *(f"pos.{tag}_per_word" for tag in ("Nc", "Nn", "Nr", "Vv", "Aa", "Pp", "Cs", "E", "ON", "ID", "content")),
    *("syntax.conjunctions_per_sentence", "cohesion.tree_depth_per_sentence", "cohesion.length_per_arc"),
)
BAND_LEVELS = [(1, 9), (4, 12), (7, 12)]
"""The grades that go with easy, medium and difficult."""
HIDDEN, WORDS, PENALTY = 0.3, 1.0, 0.2
WRITTEN_WEIGHT, TEACHER_WEIGHT = 1.0, 0.02
"""Model-labelled texts fill in the kinds that people's passages lack: rhymes, primers, news and law."""
GATE = head.Linear(0, {"score.weighted_mean": 1}, curve=[(1.0, 0.02), (3.0, 1.0)])
"""People's grades follow a passage's subject too. That counts only where its sentences are not the very easiest."""
LOWEST = 1.5
CURVE_SHARES = 0.58, 0.93
"""The shares of people's passages that lie below the curve's knee, and below grade 11."""
LOW_END = [(-5, LOWEST), (-2.4, 2.2), (0, 2.8), (0.6, 4.4)]
"""The curve around its knee, before length is counted. It is placed so that first picture books get 2.5 or less, and
is nearly flat across them, since they differ more by their translators than by their levels."""

add_arguments = options.add_data_and_out


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    recipe = train(args.data)
    heads = Heads(recipe, args.data)
    final = recipe.finished(heads.fit())
    figures = {"sentences": recipe.sentence_table(final), "picture_books": heads.books.table(final)}
    final.write(args.out, cards.fill(NAME, **figures, **heads.cross_validate()))


def rescale(grades: ArrayLike) -> Floats:
    """Stretch model-labelled grades. The points follow the quantiles of the passages that people graded too."""
    return np.asarray(np.interp(np.asarray(grades), [1, 2.2, 4.5, 7.5, 9, 12], [1, 1.7, 5, 9, 11, 12]))


def train(data: Path) -> school_grades.Recipe:
    base = Bundle(NAME, "vi", "Vietnamese: school grades 1 to 12, and three bands", Part({"scale": {"name": NAME}}))
    recipe = school_grades.Recipe(data, base, LEVELS, own_labels.word_levels("vi"), EFFECT, rescale, tasks=1)
    recipe.train(FEATURES, ENCODER)
    return recipe


class Heads:
    """Fits the document head on all the labelled documents, or without a fold of them."""

    def __init__(self, recipe: school_grades.Recipe, data: Path) -> None:
        self.recipe, self.books = recipe, PictureBooks.read(data, "vi")
        self.graded = public_corpora.grades(data)
        self.primary = public_corpora.primary(data, self.graded)
        self.banded = public_corpora.bands(data, self.graded)
        written = own_labels.texts("vi")
        others = school_grades.Passages(
            [[text for text, _ in row["sentences"]] for row in written] + recipe.held_out.sentences,
            np.append([row["grade"] for row in written], recipe.held_out.grades),
        )
        model, forms = recipe.calibrated(), dict(recipe.student.columns)["form"]
        log.info("summarising the documents")
        self.passages = head.Summaries.of(
            model, self.graded.messages() + self.primary.messages() + others.messages(), forms
        )
        self.grades = np.concatenate([self.graded.levels, self.primary.levels, others.grades])
        self.folds = np.concatenate([self.graded.folds, self.primary.folds, np.full(len(others.grades), -1)])
        counts = [(self.folds >= 0).sum(), len(written), len(recipe.held_out.grades)]
        self.weights = np.repeat([1, WRITTEN_WEIGHT, TEACHER_WEIGHT], counts)
        self.openings = head.Summaries.of(model, self.banded.messages(), forms)

    def fit(self, fold: int | None = None) -> head.Head:
        kept = self.folds != fold
        passages, grades, by_people = self.passages[kept], self.grades[kept], self.folds[kept] >= 0
        # People's grades count length, which `grade` takes off again. The model-labelled ones do not.
        usual = float(np.median(passages.shortness[by_people]))
        targets = grades + np.where(by_people, passages.shortness, usual)
        design, gate = self.recipe.design(passages, HIDDEN, WORDS), GATE.curved(GATE.sums(passages))
        weights = self.weights[kept] * gate**2

        def regression(chosen: np.ndarray) -> head.Linear:
            above = (targets[chosen] - LOWEST) / gate[chosen]
            return replace(design.ridge(passages[chosen], above, PENALTY, weights[chosen]), gate=GATE)

        # The curve is fitted on sums for passages that the regression has not seen, which are less spread out.
        unseen, inner = np.zeros(len(targets)), np.arange(len(targets)) % 8
        for part in range(8):
            unseen[inner == part] = regression(inner != part).sums(passages[inner == part])
        function = regression(inner >= 0)
        knee, top = np.quantile(unseen[by_people], CURVE_SHARES)
        grade = function.through([*((knee + x, y) for x, y in LOW_END), (top, 11), (top + 4.5, LEVELS + 1)])
        level = function.through([(x, y - usual) for x, y in grade.curve])
        spread = float(np.median(np.abs(grade.curved(unseen) - targets)[by_people]))
        ceilings = head.ceilings(grades[~by_people], passages[~by_people].sentence_levels, LEVELS)
        return head.Head(level, head.Grading(grade, 1, spread, ceilings), self._bands(fold), BAND_LEVELS)

    def _bands(self, fold: int | None) -> list[head.Linear]:
        kept = self.banded.folds != fold
        openings = self.openings[kept]
        design = self.recipe.design(openings, hidden=10, words=80)
        fitted = LogisticRegression(C=0.1, class_weight="balanced", max_iter=300)
        fitted.fit(design.matrix(openings), self.banded.levels[kept])
        return [design.linear(*each) for each in zip(fitted.coef_, fitted.intercept_, strict=True)]

    def cross_validate(self) -> dict[str, str]:
        """Have the binary score each fold with a bundle whose head was fitted without it."""
        sets = self.graded, self.primary, self.banded
        results: list[dict[int, Json]] = [{} for _ in sets]
        for fold in range(public_corpora.FOLDS):
            log.info("fold %d", fold + 1)
            model = self.recipe.finished(self.fit(fold))
            for labelled, own in zip(sets, results, strict=True):
                inside, messages = np.flatnonzero(labelled.folds == fold).tolist(), labelled.messages()
                own.update(zip(inside, model.score(messages[index] for index in inside), strict=True))
        graded, primary, banded = ([own[index] for index in range(len(own))] for own in results)
        bands = np.array([result["coarse"]["band"] for result in banded])
        rows = [
            _row("Grades 1 to 12", self.graded, graded),
            _row("Grades 1 to 5, another source", self.primary, primary),
        ]
        return {
            "grades": cards.table(
                ["Passages", "Count", "Spearman", "Mean error", "QWK of `grade`", "QWK of `level`"], rows
            ),
            "bands_f1": f"{f1_score(self.banded.levels, bands, average='macro'):.3f}",
            "bands_count": f"{len(bands):,}",
            "bands": cards.confusion(public_corpora.BANDS, self.banded.levels, bands),
        }


def _row(name: str, labelled: Labelled, results: list[Json]) -> list[object]:
    grades = np.array([result["grade"] for result in results])
    rounded, levels = np.rint(grades).clip(1, LEVELS).astype(int), [result["level"] for result in results]
    return [
        name,
        len(grades),
        f"{spearmanr(grades, labelled.levels)[0]:.3f}",
        np.abs(grades - labelled.levels).mean(),
        *(f"{worker.evaluate(labelled.levels, given).qwk:.3f}" for given in (rounded, levels)),
    ]
