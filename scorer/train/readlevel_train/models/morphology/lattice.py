"""The worker's candidate analyses of annotated sentences, and which of them agree with the annotation."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from readlevel_train import worker
from readlevel_train.bundle import Bundle, Part
from readlevel_train.models.morphology.gold import Sentence, Word
from readlevel_train.models.morphology.spelling import WORD, bare, comparable, key
from readlevel_train.worker import Json

CANDIDATE_COLUMNS = (
    "token",
    "lemma",
    "entry",
    "pos",
    "segments",
    "inflection",
    "misspelling",
    "guess",
    "conflicts",
    "cues",
    "to_previous",
    "to_next",
)
"""The columns of the worker's `candidates` variant, in the order of Candidate's fields."""


class Candidate(NamedTuple):
    """A row of the worker's `candidates` variant."""

    token: str
    lemma: str
    entry: str
    pos: str
    segments: str
    inflection: str
    misspelling: str
    guess: str
    conflicts: str
    """The number of the word's vowel marks that it does not allow."""
    features: str
    """The hash buckets of its features, separated by spaces."""
    to_previous: str
    to_next: str


class Position(NamedTuple):
    word: Word
    candidates: list[Candidate]

    def agreeing(self) -> list[bool]:
        """Mark the candidates that come closest to the word's labels. Without labels all do."""
        closeness = [_closeness(self.word, candidate) for candidate in self.candidates]
        best = max(closeness)
        return [each == best for each in closeness]


def morphology_bundle(files: Mapping[str, bytes]) -> Bundle:
    purpose = "Clitics, lemmas and parts of speech of Arabic words"
    return Bundle("ar-morphology", "ar", purpose, Part(files=dict(files)))


def analyse(sentences: Sequence[Sentence], files: Mapping[str, bytes], *flags: str) -> Iterator[Json]:
    """Yield what `readlevel features` says of each sentence, with `files` as its morphology."""
    with morphology_bundle(files).provisional() as model_dir:
        documents = ({"id": str(i), "language": "ar", "sentences": [each.text]} for i, each in enumerate(sentences))
        for answer in worker.checked(worker.features(documents, *flags, model_dir=model_dir)):
            yield answer["sentences"][0]


def lattices(sentences: Sequence[Sentence], files: Mapping[str, bytes]) -> Iterator[list[Position]]:
    """Yield each sentence's tokens, between two boundaries, with their candidates."""
    for sentence, analysed in zip(sentences, analyse(sentences, files, "--variant", "candidates"), strict=True):
        columns = analysed["variants"]["candidates"]
        rows = map(Candidate, *(columns[name] for name in CANDIDATE_COLUMNS))
        words = sentence.arabic_words()
        tokens = (list(group) for _, group in itertools.groupby(rows, lambda row: row.token))
        yield [Position(next(words) if WORD.match(each[0].lemma) else Word(""), each) for each in tokens]


def _closeness(word: Word, candidate: Candidate) -> tuple[bool, ...]:
    """Compare what matters most first.

    Spellings are compared by their keys, because BAREC's analyser writes a word that it does not know that way, and
    takes most imperatives for a misspelt first person.
    """
    if word.vocalised and not word.lemma:
        return (
            not candidate.misspelling,
            candidate.conflicts == "0",
            candidate.guess == "0",
            word.may_be_name or candidate.pos != "noun_prop",
            not candidate.segments.startswith("أ+"),
            candidate.pos.startswith(("prep", "pron", "conj", "part", "adv_")),
        )
    lemma = bare(word.lemma)
    same_segments = key(word.segments) == key(candidate.segments)
    if key(lemma) != key(candidate.lemma):
        return (False, same_segments)
    return (
        True,
        same_segments,
        lemma == candidate.lemma,
        candidate.inflection.startswith(word.inflection),
        not word.enclitic or candidate.segments.endswith("+" + word.enclitic),
        not candidate.misspelling,
        candidate.guess == "0",
        lemma != word.lemma and comparable(word.lemma) == comparable(candidate.entry),
        word.tag == candidate.pos,
    )
