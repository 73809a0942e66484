"""What en-grade and vi-grade share: a student that learns model-labelled grades of sentences, passages and words."""

import logging
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike

from readlevel_train import bundle, calibration, training, worker
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import own_labels, substitution, tables
from readlevel_train.models import head
from readlevel_train.models.document import embeddings
from readlevel_train.models.student import student
from readlevel_train.models.student.corpus import LEVEL, Corpus, Inputs
from readlevel_train.models.student.training_set import TrainingSet, WordEffect
from readlevel_train.worker import Json

log = logging.getLogger(__name__)

LEXICON = "lexicon.tsv.gz"
SETTINGS = student.Settings(training.Schedule(epochs=6, rate=3e-3, batch=192, decay=0.05), width=64, side_weight=2)
WORD_VECTOR = 48
PASSAGE_GRADE = 0
"""The side task that both languages have."""
HELD_OUT = 8
"""One in so many of the teacher's passages and of the model-labelled sentences is not trained on."""
SHORT_LEVEL = head.Linear(0, {"score.weighted_mean": 1})
SHORT_GRADE = replace(SHORT_LEVEL, intercept=0.5)
"""A text of a few sentences is as hard as they are. Its grade is half a grade lower, once length has taken one off."""

Rescale = Callable[[ArrayLike], Floats]


@dataclass(frozen=True)
class Passages:
    sentences: list[list[str]]
    grades: Floats

    def messages(self) -> list[Json]:
        return [{"id": str(number), "sentences": own} for number, own in enumerate(self.sentences)]


class Recipe:
    """Trains a language's student. `rescale` puts model-labelled grades on the scale of people's labels."""

    def __init__(
        self,
        data: Path,
        base: Bundle,
        levels: int,
        words: Mapping[str, int],
        effect: WordEffect,
        rescale: Rescale,
        tasks: int,
    ) -> None:
        self.lexicon: Json = {"file": LEXICON, "unknown": round(effect.unseen), "name": 1}
        lines = bundle.lines(f"{word}\t{min(max(level, 1), levels)}" for word, level in sorted(words.items()))
        self.base = base | Part({"default": True, "lexicon": self.lexicon}, files={LEXICON: lines})
        self.levels, self.set = levels, TrainingSet(levels, tasks)
        self._data, self._rescale, self._words, self._effect = data, rescale, words, effect
        self._easy: list[tuple[str, float]] = []
        self._add_labelled_sentences()
        self._add_teacher()
        self._add_written()

    def _add(self, texts: Sequence[str], grades: ArrayLike, weight: float, passage_grades: ArrayLike = np.nan) -> None:
        levels = self._rescale(grades)
        side = (self._rescale(passage_grades) - 6) / 1.5
        self.set.add(texts, levels, weight, {PASSAGE_GRADE: side})
        self._easy += [(t, float(x)) for t, x in zip(texts, levels, strict=True) if x <= 3 and 2 < t.count(" ") < 12]

    def _add_labelled_sentences(self) -> None:
        rows = [row for _, row in tables.read_records(self._data / self.base.language / "model-grades.jsonl.xz")]
        sentences = [row for row in rows if row["unit"] == "sentence"]
        kept = [row for row in sentences if not is_held_out(row["text"])]
        self._add([row["text"] for row in kept], [row["grade"] for row in kept], 2)
        self._held_sentences = {row["text"]: row["grade"] for row in sentences if is_held_out(row["text"])}

    def _add_teacher(self) -> None:
        rows = [row for _, row in tables.read_records(self._data / self.base.language / "teacher-labels.jsonl.xz")]
        held = [row for row in rows if is_held_out(row["sentences"][0]["text"])]
        self.held_out = Passages(
            [[each["text"] for each in row["sentences"]] for row in held], self._rescale([row["grade"] for row in held])
        )
        kept = [
            (each["text"], each["grade"], row["grade"])
            for row in rows
            if not is_held_out(row["sentences"][0]["text"])
            for each in row["sentences"]
            if each["text"] not in self._held_sentences
        ]
        texts, grades, passage_grades = zip(*kept, strict=True)
        self._add(texts, grades, 1, passage_grades)

    def _add_written(self) -> None:
        rows = own_labels.texts(self.base.language)
        written = [(text, grade, row["grade"]) for row in rows for text, grade in row["sentences"]]
        texts, grades, passage_grades = zip(*written, strict=True)
        self._add(texts, grades, 2, passage_grades)

    def train(self, features: Sequence[str], encoder: str) -> None:
        """Train the student on what has been added, with word vectors from an encoder to start from."""
        texts, levels = zip(*self._easy[:: 1 + len(self._easy) // 12_000], strict=True)
        self.set.add_words(
            self._words, self._effect, substitution.Frames(self.base.language, texts, 0), np.array(levels), 0.4
        )
        inputs = Inputs(
            "word", (LEVEL, "form", "tag", "shape", "frequency"), ("form", "shape", "frequency"), (*features,)
        )
        log.info("analysing %d sentences", len(self.set.texts))
        corpus = Corpus.read(self.base | student.untrained("word", self.lexicon, self.levels), inputs, self.set.texts)
        forms = corpus.vocabulary("form").entries
        log.info("embedding %d words", len(forms))
        vectors = embeddings.principal_components(embeddings.Encoder(encoder).embed(forms), WORD_VECTOR)
        rows = torch.nn.functional.pad(torch.tensor(0.15 * vectors / vectors.std(), dtype=torch.float32), (0, 0, 2, 0))
        targets = self.set.targets()
        torch.manual_seed(0)
        self.student = student.Student(
            corpus, inputs, self.levels, targets.side.shape[1], SETTINGS, {1: torch.nn.Parameter(rows)}
        )
        self.student.fit(corpus, targets, SETTINGS, seed=0)

    def calibrated(self) -> Bundle:
        """Return the bundle with its whole embedding and its confidence, and with no head yet."""
        self._decoding: Json = {"cuts": np.arange(1.5, self.levels).tolist()}
        model = self.base | self.student.export(self.lexicon)
        answers = (model | Part({"decoding": self._decoding})).features(self._sentence_messages(), "--scores")
        near = np.abs(calibration.column(answers, "level") - self._sentence_levels()) <= 1
        self._decoding["confidence"] = calibration.fit_confidence(calibration.column(answers, "confidence"), near)
        return model | Part({"decoding": self._decoding})

    def finished(self, fitted: head.Head) -> Bundle:
        assert fitted.grade
        grade = replace(fitted.grade, function=replace(fitted.grade.function, short=SHORT_GRADE))
        fitted = replace(fitted, level=replace(fitted.level, short=SHORT_LEVEL), grade=grade)
        folded, projection, words = fitted.folded(self.student.embedding_size)
        levels = {"decoding": self._decoding, "head": folded.json()}
        return self.base | self.student.export(self.lexicon, projection, words) | Part(levels)

    def design(self, sample: head.Summaries, hidden: float, words: float = 0) -> head.Design:
        """Return the inputs of a head: the scores and side tasks, and with less weight the hidden layer and words."""
        embedding = [f"{head.EMBEDDING}{index}" for index in range(self.student.embedding_size)]
        tasks = self.student.side.out_features
        return head.Design(sample, [([*head.STEADY, *embedding[:tasks]], 1), (embedding[tasks:], hidden)], words)

    def sentence_table(self, final: Bundle) -> str:
        """Return how the shipped bundle agrees with the held-out model-labelled sentences, and how sure it is."""
        results, gold = final.score(self._sentence_messages()), self._sentence_levels()
        given = calibration.column(results, "level")
        table = calibration.confidence_table(calibration.column(results, "confidence"), np.abs(given - gold) <= 1)
        return f"On {len(gold)} held-out model-labelled sentences: {worker.evaluate(gold, given)}.\n\n{table}"

    def _sentence_messages(self) -> list[Json]:
        return list(worker.in_messages(list(self._held_sentences)))

    def _sentence_levels(self) -> np.ndarray:
        return np.rint(self._rescale(list(self._held_sentences.values()))).clip(1, self.levels).astype(int)


def is_held_out(text: str) -> bool:
    return zlib.crc32(text.encode()) % HELD_OUT == 0
