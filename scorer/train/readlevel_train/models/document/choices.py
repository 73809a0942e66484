"""The document classifiers that a user chooses from, and their cross-validation through the binary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from sklearn.preprocessing import normalize

from readlevel_train.arrays import Floats, Ints
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data.labels import Labels
from readlevel_train.data.texts import Texts, Windows
from readlevel_train.models.document.bag import FORM_PAIRS, FORMS, SYLLABLES, Bag
from readlevel_train.models.document.classifiers import Classifier
from readlevel_train.models.document.embeddings import Embedding
from readlevel_train.models.document.linear import GRAPH, Design, FeatureWeights
from readlevel_train.models.document.regression import Regression, Settings
from readlevel_train.worker import Json

TERMS = {FORMS: 30_000, SYLLABLES: 8000, FORM_PAIRS: 40_000}


@dataclass(frozen=True)
class WindowClassifier:
    """One of the papers' classifiers, on some features of each window and perhaps its embedding."""

    name: str
    texts: Texts
    windows: Windows
    features: list[int]
    embedding: Embedding | None

    def fit(self, labels: Labels) -> Part:
        rows, file = labels.gold[self.windows.owners], f"{GRAPH}.onnx.gz"
        values, levels = self._values()[rows], labels.levels[self.windows.owners[rows]].astype(np.int64)
        names = [self.texts.feature_names[index] for index in self.features]
        part = Part(
            {"classifier": {"graph": GRAPH, "window": self.windows.size, "features": names}},
            {GRAPH: {"file": file, "values": values.shape[1], "outputs": labels.highest}},
            {file: Classifier(self.name, values, levels, labels.highest).graph().SerializeToString()},
        )
        return part | self.embedding.part if self.embedding else part

    def _values(self) -> Floats:
        blocks = [self.windows.features[:, self.features]]
        if self.embedding:
            blocks.append(normalize(self.windows.sentences * self.texts.words, "l1") @ self.embedding.vectors)
        return np.hstack(blocks, dtype=np.float32)


def ridge(texts: Texts, windows: Windows, labels: Labels, features: list[int], bag: Bag, vectors: Floats) -> Regression:
    """Return the regression on terms, word vectors and features, with settings that suit most corpora."""
    weighting = FeatureWeights({FORMS: 0.45, SYLLABLES: 0.3, FORM_PAIRS: 0.25}, vectors=0.2, features=0.1, rarity=0.5)
    # The lower levels are those that come nearest to holding half of the documents.
    split = 1 + int(np.abs(np.cumsum(labels.shares())[:-1] - 0.5).round(2).argmin())
    settings = Settings(split, penalties=(0.1, 0.2, 0.2), long_enough=int(0.7 * np.median(windows.words)) + 2)
    return Regression(texts, Design(texts, windows, bag, vectors, features, weighting), labels, settings)


def cross_validate(folds: Iterable[tuple[np.ndarray, Bundle]], messages: Sequence[Json]) -> Ints:
    """Return the level that the binary gives each document. A fold is a mask, with a bundle fitted without it."""
    given = np.zeros(len(messages), dtype=np.int64)
    for held, bundle in folds:
        given[held] = [result["level"] for result in bundle.score(compress(messages, held))]
    return given
