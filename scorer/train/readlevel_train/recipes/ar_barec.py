"""Rebuilds ar-barec, the Arabic level bundle."""

import argparse
import logging
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from readlevel_train import bundle, calibration, cards, worker
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import barec, school_books, tables
from readlevel_train.models import head
from readlevel_train.models.student import arabic
from readlevel_train.recipes import options
from readlevel_train.recipes.picture_books import PictureBooks

log = logging.getLogger(__name__)

NAME, FOLDS = "ar-barec", 5
GRADE_INPUTS = ("score.weighted_mean",)
"""Sentences count by their words, so that a textbook's many headings and instructions do not make it look easy."""
EMIRATI_WEIGHT, PICTURE_BOOK_WEIGHT = 6, 2
"""Each of these sets weighs as much as the Saudi books of this many grades."""
UNIVERSITY = 15.0
"""The score of a text that is given the last grade. No school book comes near it."""

add_arguments = options.add_data_and_out


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    finish(train(args.data), args.data, args.out)


def train(data: Path) -> Bundle:
    levels = {"scale": {"name": "barec19"}, "default": True}
    return arabic.train(data, Bundle(NAME, "ar", "Arabic: BAREC's 19 levels, and school grades", Part(levels)))


def finish(trained: Bundle, data: Path, out: Path) -> None:
    log.info("calibrating")
    dev = barec.read_sentences(data / "ar/barec/dev-sentences.csv")
    calibrated = calibration.Calibration(trained, dev, barec.LEVELS)
    grades = Grades(calibrated, data)
    final, measured = grades.bundle(), calibrated.cross_validate(FOLDS, seed=0)
    shipped = calibration.Measured(measured.held_out, final.score(measured.held_out.messages))
    figures = {
        "accuracy": measured.markdown(),
        "interval": _document_interval(measured),
        "shipped": shipped.sentences(),
        "running_text": _running_text(final, shipped),
        "picture_books": grades.books.table(final),
    }
    final.write(out, cards.fill(NAME, **figures, **grades.cross_validate(), **_check_pairs(final)))


class Grades:
    """Fits the school grade to school books and, at the low end, to picture books."""

    def __init__(self, calibrated: calibration.Calibration, data: Path) -> None:
        self._calibrated = calibrated
        self.saudi, self.emirati = school_books.Samples.saudi(data), school_books.Samples.emirati(data)
        self.books = PictureBooks.read(data, "ar")
        messages = self.saudi.messages + self.emirati.messages + self.books.messages
        self._summaries = head.Summaries.of(calibrated.bundle, messages)
        self._grades: Floats = np.concatenate([self.saudi.grades, self.emirati.grades, self.books.grades], dtype=float)
        self._folds = np.concatenate([self.saudi.folds, self.emirati.folds, np.full(len(self.books.levels), -1)])

    def _weights(self, without_fold: int | None) -> Floats:
        """Most Saudi samples are of grade 10, so each grade is given the same weight. First-grade units are a check."""
        saudi = (self.saudi.folds != without_fold).astype(float)
        emirati = (self.emirati.folds != without_fold) & (self.emirati.grades > 1)
        books = np.ones(len(self.books.levels))
        saudi /= np.bincount(self.saudi.grades, saudi)[self.saudi.grades].clip(1)
        return np.concatenate(
            [saudi, EMIRATI_WEIGHT * emirati / emirati.sum(), PICTURE_BOOK_WEIGHT * books / books.sum()]
        )

    def bundle(self, without_fold: int | None = None) -> Bundle:
        weights = self._weights(without_fold)
        kept = weights > 0
        summaries, grades, school = self._summaries[kept], self._grades[kept], self._folds[kept] >= 0
        weights = weights[kept]
        design = head.Design(summaries[school], [(GRADE_INPUTS, 1)])
        line = design.ridge(summaries[school], grades[school], penalty=2, weights=weights[school])
        sums, targets = line.sums(summaries), grades + summaries.shortness
        points = head.matching_quantiles(sums, targets, np.linspace(0.01, 0.9, 9), weights)
        top = line.intercept + UNIVERSITY * sum(line.weights.values())
        function = line.through([*points, (top, head.GRADES)])
        fitted = function.curved(sums)
        spread = float(np.average(np.abs(fitted - targets), weights=weights))
        ceilings = head.ceilings(fitted - summaries.shortness, summaries.sentence_levels, barec.LEVELS)
        level = self._calibrated.document_level()
        assert level, "BAREC dev has enough documents"
        grading = head.Grading(function, 1, spread, ceilings)
        return self._calibrated.bundle | Part({"head": head.Head(level, grading).json()})

    def cross_validate(self) -> dict[str, str]:
        fits = [self.bundle(fold) for fold in range(school_books.FOLDS)]
        figures = {}
        for name, samples in (("saudi", self.saudi), ("emirati", self.emirati)):
            given = np.zeros(len(samples.grades))
            for fold, fit in enumerate(fits):
                inside = np.flatnonzero(samples.folds == fold)
                given[inside] = [each["grade"] for each in fit.score(samples.messages[i] for i in inside)]
            errors, grades = np.abs(given - samples.grades), np.unique(samples.grades)
            by_grade = [
                ["Samples", *((samples.grades == grade).sum() for grade in grades)],
                ["Median `grade`", *(f"{np.median(given[samples.grades == grade]):.1f}" for grade in grades)],
            ]
            evenly = np.mean([errors[samples.grades == grade].mean() for grade in grades])
            figures[name] = (
                f"The mean error is {errors.mean():.2f} grades, or {evenly:.2f} when every grade counts equally. "
                f"Spearman's correlation is {spearmanr(given, samples.grades)[0]:.2f}.\n\n"
            ) + cards.table(["Book's grade", *grades], by_grade)
        return figures


def _document_interval(measured: calibration.Measured) -> str:
    """Return the range that holds the document QWK of 90% of bootstrap samples."""
    gold, given = measured.held_out.document_gold, np.array([result["level"] for result in measured.results])
    samples = np.random.default_rng(0).integers(len(gold), size=(100, len(gold)))
    lowest, highest = np.quantile([worker.evaluate(gold[each], given[each]).qwk for each in samples], [0.05, 0.95])
    return f"{lowest:.2f} to {highest:.2f}"


def _running_text(final: Bundle, shipped: calibration.Measured) -> str:
    documents = shipped.held_out
    joined = final.score({"id": each["id"], "text": "\n".join(each["sentences"])} for each in documents.messages)
    split, whole = (
        worker.evaluate(documents.document_gold, [each["level"] for each in results]).qwk
        for results in (shipped.results, joined)
    )
    return f"{split:.3f} from sentences, and {whole:.3f} from running text with a sentence on each line"


def _check_pairs(final: Bundle) -> dict[str, str]:
    """Measure the bundle on model-written pairs of sentences, which nothing is trained on."""
    rows = list(tables.read_rows(tables.LABELS / "ar/check-pairs.tsv.xz", ["kind", "easier", "harder"]))

    def levels(kind: str, column: str) -> Floats:
        texts = [row[column] for row in rows if row["kind"] == kind]
        return calibration.column(final.score(worker.in_messages(texts)), "level")

    rise = {kind: levels(kind, "harder") - levels(kind, "easier") for kind in ("order", "name", "waw")}
    return {
        "in_order": f"{(rise['order'] > 0).mean():.1%}",
        "lifted": f"{(levels('word', 'harder') >= 11).mean():.0%}",
        "name_moves": f"{(np.abs(rise['name']) >= 2).mean():.1%}",
        "waw_moves": f"{(np.abs(rise['waw']) >= 2).mean():.1%}",
    }
