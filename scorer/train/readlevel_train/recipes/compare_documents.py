"""Writes the two tables that compare features and classifiers on the public corpora."""

import argparse
import logging
from pathlib import Path

from sklearn.metrics import f1_score

from readlevel_train import cards, worker
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import public_corpora, texts
from readlevel_train.data.labels import Labels
from readlevel_train.models.document import choices, embeddings, sentences
from readlevel_train.models.document.bag import FORMS, Bag
from readlevel_train.models.document.choices import TERMS, WindowClassifier
from readlevel_train.models.document.classifiers import CLASSIFIERS
from readlevel_train.recipes.documents import ENCODERS

log = logging.getLogger(__name__)

WINDOW = 1000
"""Long enough to hold most documents whole, as the papers read them."""
GROUPS = ["length", "vocabulary", "origin", "pos", "syntax", "cohesion"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the data folder")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the Markdown file to write")


class Trials:
    def __init__(self, corpus: public_corpora.Labelled) -> None:
        self._messages = corpus.messages()
        self.texts = texts.read((self._messages, [WINDOW]))
        self._labels = Labels.of(int(corpus.levels.max()), corpus.levels, corpus.groups)
        encoder = embeddings.Encoder(ENCODERS[corpus.language])
        self._embedding = embeddings.embedding(encoder, self.texts.sentences)
        self._bag = Bag.of(self.texts, corpus.groups, TERMS)
        self._vectors = embeddings.principal_components(encoder.embed(self._bag.terms[FORMS]), 128)
        scale = {"name": "trial", "labels": [str(level + 1) for level in range(self._labels.highest)]}
        base, forms = Bundle("trial", corpus.language, content=Part({"scale": scale})), self._bag.terms[FORMS]
        self._folds = [
            (held, base | sentences.fit(self.texts, self._labels.without(held), forms, self._vectors[:, :0]))
            for held in corpus.held_out()
        ]

    def measure(self, classifier: str, features: list[int], semantic: bool) -> str:
        log.info("trying %s on %d features", classifier, len(features))
        labels, windows = self._labels, self.texts.windows[WINDOW]
        model = (
            choices.ridge(self.texts, windows, labels, features, self._bag, self._vectors[:, : None if semantic else 0])
            if classifier == "ridge"
            else WindowClassifier(classifier, self.texts, windows, features, self._embedding if semantic else None)
        )
        folds = ((held, bundle | model.fit(labels.without(held))) for held, bundle in self._folds)
        given = choices.cross_validate(folds, self._messages)
        agreement, f1 = worker.evaluate(labels.levels, given), f1_score(labels.levels, given, average="macro")
        return f"{agreement.accuracy:.2f} / {f1:.2f} / {agreement.qwk:.2f}"


def run(args: argparse.Namespace) -> None:
    corpora = {
        "Vietnamese grades": Trials(public_corpora.grades(args.data)),
        "OneStopEnglish": Trials(public_corpora.onestop(args.data)),
    }
    by_classifier = [
        [corpus, name, *(trials.measure(name, *each) for each in ((every, False), ([], True), (every, True)))]
        for corpus, trials in corpora.items()
        for every in [trials.texts.features()]
        for name in [*CLASSIFIERS, "ridge"]
    ]
    by_group = [
        [f"`{group}`", *(value for each in corpora.values() for value in _group(each, group))]
        for group in [*GROUPS, "total"]
    ]
    tables = [
        cards.table(["Data", "Classifier", "Statistical", "Semantic", "Joint"], by_classifier),
        cards.table(
            ["Group", *(f"{corpus}{how}" for corpus in corpora for how in ("", ", with embeddings"))], by_group
        ),
    ]
    args.out.write_text("\n\n".join(tables) + "\n", encoding="utf-8")


def _group(trials: Trials, group: str) -> list[str]:
    totals = [index for index, name in enumerate(trials.texts.feature_names) if "total" in name]
    features = totals if group == "total" else trials.texts.features(group)
    return [trials.measure("svm", features, semantic) if features else "none" for semantic in (False, True)]
