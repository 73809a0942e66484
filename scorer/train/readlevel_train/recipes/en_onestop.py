"""Rebuilds en-onestop from OneStopEnglish, with CEFR-SP to help its sentence levels."""

import argparse
import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import compress

import numpy as np
from scipy.stats import spearmanr

from readlevel_train import bundle, cards, worker
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Bundle, Part
from readlevel_train.calibration import column
from readlevel_train.data import public_corpora, texts
from readlevel_train.data.labels import Labels
from readlevel_train.models.document import lexicon, sentences
from readlevel_train.models.document.bag import FORM_PAIRS, FORMS, Bag
from readlevel_train.models.document.embeddings import Encoder
from readlevel_train.models.document.linear import Design, FeatureWeights
from readlevel_train.models.document.regression import Regression, Settings
from readlevel_train.recipes import options
from readlevel_train.worker import Json

log = logging.getLogger(__name__)

LEVELS = ["elementary", "intermediate", "advanced"]
NAME, ENCODER = "en-onestop", "distilbert/distilgpt2"
SIZES = 1000, 250, 80, 25
TERMS = {FORMS: 20_000, FORM_PAIRS: 20_000}
WEIGHTING = FeatureWeights({FORMS: 0.75, FORM_PAIRS: 0.25}, vectors=0.6, features=0.12, rarity=0.5)
SETTINGS = Settings(split=1, penalties=(0.07, 0.07, 0.07), long_enough=420)
CEFR_OFFSET = 1.6
"""Subtracted from CEFR's levels 1 to 6 to put them on OneStop's scale: B1 falls between elementary and intermediate."""

add_arguments = options.add_data_and_out


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    articles, (rated, cefr) = public_corpora.onestop(args.data), public_corpora.cefr_sentences(args.data)
    singles = [{"id": "CEFR-SP", "language": "en", "sentences": [sentence]} for sentence in rated]
    read = texts.read((articles.messages(), SIZES), (singles, SIZES[:1]))
    everything = Labels.of(len(LEVELS), articles.levels, articles.groups).extended(
        cefr - CEFR_OFFSET, np.ones(len(cefr))
    )
    only_articles = everything.without(~everything.gold)

    encoder = Encoder(ENCODER)
    bag = Bag.of(read, everything.groups, TERMS, encoder.words())
    forms = bag.terms[FORMS]
    vectors = encoder.word_embeddings(forms, 768)
    design = Design(read, read.windows[SIZES[0]].of(everything.gold), bag, vectors, read.features(), WEIGHTING)
    regression = Regression(read, design, only_articles, SETTINGS)
    purpose = "English: elementary, intermediate or advanced, for learners"
    base = Bundle(NAME, "en", purpose, Part({"scale": {"name": "onestop3"}}))

    def fit(held: np.ndarray) -> Bundle:
        by_word = lexicon.fit(read, only_articles.without(held), "en", forms)
        by_sentence = sentences.fit(read, everything.without(held), forms, vectors, by_word.levels)
        return base | by_sentence | regression.fit(only_articles.without(held)) | by_word.part

    figures = _cross_validate(fit, articles, singles, cefr)
    fit(np.zeros(len(everything.gold), bool)).write(args.out, cards.fill(NAME, **figures))


def _cross_validate(
    fit: Callable[[np.ndarray], Bundle], articles: public_corpora.Labelled, singles: list[Json], cefr: Floats
) -> Json:
    """Return the card's figures. `fit` takes a mask of the articles, then the CEFR-SP sentences, to hold out."""
    given, cefr_scores = np.zeros(len(articles.levels), int), np.zeros(len(cefr))
    words = np.zeros((len(LEVELS), len(LEVELS)))
    errors: dict[int, list[int]] = {size: [] for size in SIZES[1:]}
    folds = articles.held_out()
    for fold, held in enumerate(folds):
        log.info("cross-validating: fold %d", fold + 1)
        held_cefr = np.arange(len(cefr)) % len(folds) == fold
        model, messages = fit(np.append(held, held_cefr)), list(compress(articles.messages(), held))
        given[held] = [result["level"] for result in model.score(messages)]
        cefr_scores[held_cefr] = column(model.features(compress(singles, held_cefr), "--scores"), "score")
        excerpts = []
        for gold, answer in zip(articles.levels[held], model.features(messages, "--scores"), strict=True):
            for sentence in answer["sentences"]:
                words[gold - 1, sentence.get("level", 1) - 1] += sentence["words"]
            excerpts += [(size, gold, each) for size in errors for each in _excerpts(answer["sentences"], size)]
        results = model.score({"id": "an excerpt", "sentences": excerpt} for _, _, excerpt in excerpts)
        for (size, gold, _), result in zip(excerpts, results, strict=True):
            errors[size].append(result["level"] - gold)
    agreement = worker.evaluate(articles.levels, given)
    return {
        "folds": len(folds),
        "agreement": agreement,
        "untouched": worker.evaluate(articles.levels[articles.untouched], given[articles.untouched]),
        "confusion": cards.confusion(LEVELS, articles.levels, given),
        "excerpts": cards.table(
            ["Words", "Accuracy", "Mean error in levels"],
            [[size, own.count(0) / len(own), f"{np.mean(own):+.2f}"] for size, own in errors.items()],
        ),
        "cefr": spearmanr(cefr_scores, cefr).statistic,
        "sentences": cards.table(
            ["Document's label", *(f"Sentences at {name}" for name in LEVELS)],
            [[name, *(f"{share:.0%}" for share in row / row.sum())] for name, row in zip(LEVELS, words, strict=True)],
        ),
    }


def _excerpts(sentences: Sequence[Json], size: int) -> Iterator[list[str]]:
    """Yield consecutive runs of sentences that each have at least `size` words."""
    excerpt, words = [], 0
    for sentence in sentences:
        excerpt.append(sentence["text"])
        words += sentence["words"]
        if words >= size:
            yield excerpt
            excerpt, words = [], 0
