"""Trains the student of ar-barec, from BAREC's train part, a teacher's labels and model-labelled words."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from readlevel_train import bundle, training
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import barec, own_labels, substitution
from readlevel_train.data.teacher_labels import TeacherLabels
from readlevel_train.models import losses
from readlevel_train.models.sentence import lemmas
from readlevel_train.models.student import student
from readlevel_train.models.student.corpus import LEVEL, Corpus, Inputs
from readlevel_train.models.student.training_set import TrainingSet, WordEffect
from readlevel_train.worker import Json

log = logging.getLogger(__name__)

ALEF, WASLA = "\u0627", "\u0671"
LEXICON: Json = {"file": "lexicon.tsv.gz", "unknown": 15, "name": 3, "names": "names.txt.gz"}
LEXICAL = ("entry", "pos", "inflection", "pattern", "length", "frequency", "lemma_frequency", "guess")
INPUTS = Inputs("morph_no_waw", (LEVEL, *LEXICAL, "proclitics", "enclitic", "seen"), LEXICAL)
SETTINGS = student.Settings(training.Schedule(epochs=8, rate=4e-3, batch=320, decay=0.15), word_dropout=0.15, muon=True)
EFFECT = WordEffect(
    alone=[(1, 1.5), (4, 3.5), (8, 6.5), (11, 11), (15, 14), (19, 16.5)],
    in_easy_sentence=[(1, 1), (8, 7.5), (11, 11.3), (13, 12.8), (16, 14.5), (19, 16.5)],
    unseen=14,
)
PEOPLE_WEIGHT, CLAUSE_WEIGHT = 1.0, 0.5
RENAMED = 30_000
"""How many easy sentences are also shown with another name."""
RARE, RARITY_LEVELS, FIRST_RARE_LEVEL = 40, 2.5, 7
"""The labeller underrates rare words. One that BAREC's 831,000 words hold fewer than RARE times gains up to
RARITY_LEVELS, unless it is a young child's word."""
HARD, OVERLOOKED_WEIGHT = 11, 0.1
"""The teacher does not know rare words. Its label counts little where it overlooks a word of level HARD or more."""


def word_levels(data: Path) -> dict[str, int]:
    counts = lemmas.merged(lemmas.read_counts(data / "ar/barec/lemma-level-counts.csv.xz"))
    totals = {lemma.replace(WASLA, ALEF): row.sum() for lemma, row in counts.items()}

    def raised(word: str, level: int) -> int:
        rarity = max(1 - math.log1p(totals.get(word, 0)) / math.log1p(RARE), 0)
        return min(level + round(RARITY_LEVELS * rarity), barec.LEVELS) if level >= FIRST_RARE_LEVEL else level

    return {word: raised(word, level) for word, level in own_labels.word_levels("ar").items()}


def word_lists(words: dict[str, int]) -> Part:
    """Return the lexicon. A lemma may be spelled with the alef of liaison, where the labels have a plain one."""
    words = words | {WASLA + word[1:]: level for word, level in words.items() if word.startswith(ALEF)}
    lines = bundle.lines(f"{word}\t{level}" for word, level in sorted(words.items()))
    files = {LEXICON["file"]: lines, LEXICON["names"]: bundle.lines(own_labels.names("ar"))}
    return Part({"lexicon": LEXICON}, files=files)


def train(data: Path, base: Bundle) -> Bundle:
    """Return `base` with the trained student and its word lists."""
    words = word_levels(data)
    base |= word_lists(words)
    people = barec.read_sentences(data / "ar/barec/train-part.csv.xz")
    teacher = TeacherLabels.read(data / "ar/teacher-labels.tsv.xz")
    sentences = TrainingSet(barec.LEVELS)
    sentences.add([each.text for each in people], losses.one_hot(barec.levels(people), barec.LEVELS), PEOPLE_WEIGHT)
    weights = [CLAUSE_WEIGHT if source.endswith("clause") else 1 for source in teacher.sources]
    taught = sentences.add(list(teacher.texts), teacher.probabilities, weights)
    easy = np.flatnonzero((teacher.scores <= 9) & np.array([0 < text.count(" ") < 9 for text in teacher.texts]))
    _add_variations(sentences, words, [teacher.texts[index] for index in easy.tolist()], teacher.probabilities[easy])

    log.info("analysing %d sentences", len(sentences.texts))
    corpus = Corpus.read(base | student.untrained(INPUTS.variant, LEXICON, barec.LEVELS), INPUTS, sentences.texts)
    targets = sentences.targets()
    hardest = corpus.highest_levels()[taught]
    demanded = np.interp(hardest, *np.transpose(EFFECT.in_easy_sentence)) - 0.5
    underrated = (hardest >= HARD) & (teacher.scores < demanded - 1)
    targets.weights[taught][underrated] *= OVERLOOKED_WEIGHT
    torch.manual_seed(0)
    model = student.Student(corpus, INPUTS, barec.LEVELS, 0, SETTINGS)
    model.fit(corpus, targets, SETTINGS, seed=0)
    return base | model.export(LEXICON, np.zeros((model.embedding_size, 0)))


def _add_variations(sentences: TrainingSet, words: dict[str, int], texts: Sequence[str], probabilities: Floats) -> None:
    """Add easy sentences that differ in one word or one name."""
    random, frames = np.random.default_rng(0), substitution.Frames("ar", texts, 0)
    scores = probabilities @ np.arange(1, barec.LEVELS + 1)
    sentences.add_words(words, EFFECT, frames, scores, 0.7)

    names = own_labels.names("ar")
    named = [frames.draw("PROPN") for _ in range(RENAMED)]
    renamed = [frame.filled(names[random.integers(len(names))]) for frame in named]
    sentences.add(renamed, probabilities[[frame.sentence for frame in named]], 0.5)
