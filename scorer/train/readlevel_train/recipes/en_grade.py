"""Rebuilds en-grade, the default English level bundle."""

import argparse
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from readlevel_train import bundle, calibration, cards, worker
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import own_labels, public_corpora, tables
from readlevel_train.models import head
from readlevel_train.models.student.training_set import WordEffect
from readlevel_train.recipes import options, school_grades
from readlevel_train.recipes.picture_books import PictureBooks

NAME, LEVELS = "en-grade", 13
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EFFECT = WordEffect(alone=[(0, 1), (2, 1.5), (13, 11)], in_easy_sentence=[(0, 1), (2, 1.5), (13, 9)], unseen=9)
CEFR = 1
"""The side task of teachers' CEFR levels."""
FRAME = "This is the word "
"""A list of rare words alone might not be taken for English."""

add_arguments = options.add_data_and_out


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    recipe = train(args.data)
    final = recipe.finished(fit_head(recipe, args.data))
    final.write(args.out, cards.fill(NAME, sentences=recipe.sentence_table(final), **measure(final, args.data)))


def train(data: Path) -> school_grades.Recipe:
    base = Bundle(NAME, "en", "English: US school grades, with CEFR levels", Part({"scale": {"name": "us-grade"}}))
    recipe = school_grades.Recipe(data, base, LEVELS, own_labels.word_levels("en"), EFFECT, np.asarray, tasks=2)
    texts, levels = _cefr_sentences(data, held_out=False)
    recipe.set.add(texts, None, 1, {CEFR: (levels - 3) / 0.7})
    recipe.train([], ENCODER)
    return recipe


def fit_head(recipe: school_grades.Recipe, data: Path) -> head.Head:
    """Fit the teacher's held-out passages, and then bend the low end to the picture books."""
    model, books = recipe.calibrated(), PictureBooks.read(data, "en")
    passages, grades = head.Summaries.of(model, recipe.held_out.messages()), recipe.held_out.grades
    level = recipe.design(passages, hidden=0.1).ridge(passages, grades, penalty=5)
    sums, first = level.sums(passages), head.Summaries.of(model, books.messages)
    # The teacher did not count length, so a passage of the usual length should keep its grade.
    usual = float(np.median(passages.shortness))
    low = (float(np.median(level.sums(first))), float(np.median(books.grades + first.shortness)))
    grade = level.through([(0, usual), low, (5, 5 + usual), (LEVELS, LEVELS + usual)])
    ceilings = head.ceilings(grades, passages.sentence_levels, LEVELS)
    return head.Head(level, head.Grading(grade, 1, max(float(np.abs(sums - grades).mean()), 0.75), ceilings))


def measure(final: Bundle, data: Path) -> dict[str, str]:
    """Measure the bundle against people's labels that it did not learn from."""
    clear = [row for _, row in tables.read_records(data / "en/clear-half.jsonl.xz")]
    grades = _grades(final, [row["text"] for row in clear])
    hardness = [-row["easiness"] for row in clear]

    articles = public_corpora.onestop(data)
    versions = _grades(final, articles.texts)[np.lexsort((articles.levels, articles.groups))].reshape(-1, 3)

    lines = tables.read_text(data / "en/lists/age-of-acquisition.tsv.xz").splitlines()
    words, ages = zip(*(line.split("\t") for line in lines), strict=True)
    framed = worker.in_messages([f"{FRAME}{word}" for word in words])
    results = final.score(message | {"include": ["words"]} for message in framed)
    listed = [sentence["words"] for result in results for sentence in result["sentences"]]
    levels = [max((word["level"] for word in own if word["start"] >= len(FRAME)), default=1) for own in listed]

    texts, cefr = _cefr_sentences(data, held_out=True)
    singles = final.score({"id": str(number), "sentences": [text]} for number, text in enumerate(texts))
    given = np.array([result["coarse"]["cefr"] for result in singles])
    return {
        "clear": f"{spearmanr(grades, hardness)[0]:.3f}",
        "clear_count": f"{len(clear):,}",
        "flesch_kincaid": f"{spearmanr([row['flesch_kincaid'] for row in clear], hardness)[0]:.3f}",
        "onestop": f"{(np.diff(versions) > 0).all(axis=1).mean():.0%}",
        "acquisition": f"{spearmanr(levels, np.array(ages, float))[0]:.3f}",
        "acquisition_count": f"{len(words):,}",
        "cefr": f"{spearmanr(calibration.column(singles, 'level'), cefr)[0]:.3f}",
        "cefr_near": f"{(np.abs(given - cefr) <= 1).mean():.0%}",
        "cefr_bias": f"{(given - cefr).mean():+.2f}",
        "cefr_count": f"{len(texts):,}",
        "picture_books": PictureBooks.read(data, "en").table(final),
    }


def _grades(final: Bundle, texts: list[str]) -> Floats:
    return np.array([each["grade"] for each in final.score({"id": str(n), "text": t} for n, t in enumerate(texts))])


def _cefr_sentences(data: Path, held_out: bool) -> tuple[list[str], Floats]:
    texts, levels = public_corpora.cefr_sentences(data)
    chosen = [school_grades.is_held_out(text) == held_out for text in texts]
    return list(compress(texts, chosen)), levels[chosen]
