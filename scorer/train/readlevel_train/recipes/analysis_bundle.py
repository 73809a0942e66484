"""What the recipes of analysis bundles share: making the bundle, and measuring it through the binary."""

import logging
from collections.abc import Sequence

from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import treebank
from readlevel_train.models.tagger.fitting import Tagger

log = logging.getLogger(__name__)


def build(language: str, purpose: str, tagger: Tagger, files: dict[str, bytes]) -> Bundle:
    return Bundle(f"{language}-analysis", language, purpose, tagger.export() | Part(files=files))


def measure(bundle: Bundle, trees: Sequence[treebank.Tree]) -> dict[str, float]:
    """Return how well the worker analyses the trees' raw text with this bundle."""
    with bundle.provisional() as model_dir:
        scores = treebank.score(bundle.language, trees, model_dir)
    log.info("%s", ", ".join(f"{name} {value:.1f}" for name, value in scores.items()))
    return scores
