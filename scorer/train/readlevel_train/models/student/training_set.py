"""Gathers the sentences that a student learns from, with what it should give each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from readlevel_train.arrays import Floats
from readlevel_train.data import substitution

INVENTED_WORDS = 6000


@dataclass(frozen=True)
class Targets:
    levels: Floats
    """A distribution over the levels for each sentence. All 0 where the sentence has only side targets."""
    weights: Floats
    """How often a sentence is shown in an epoch, on average."""
    side: Floats
    """[sentences, tasks], NaN where unknown. These are standardised facts about a sentence's source, such as the grade
    of its passage. Learning them gives the embedding what a document's head needs beyond the sentences' levels."""


@dataclass(frozen=True)
class WordEffect:
    """How a word's level sets a sentence's. Both are points to interpolate: a word's level, and the sentence's."""

    alone: Sequence[tuple[float, float]]
    in_easy_sentence: Sequence[tuple[float, float]]
    unseen: float
    """The level of a word that no list has."""


class TrainingSet:
    def __init__(self, levels: int, tasks: int = 0) -> None:
        self.levels, self._tasks = levels, tasks
        self.texts: list[str] = []
        self._parts: list[Targets] = []

    def add(
        self,
        texts: Sequence[str],
        levels: ArrayLike | None,
        weight: ArrayLike = 1.0,
        side: Mapping[int, ArrayLike] | None = None,
    ) -> slice:
        """Add sentences with a level or a distribution over the levels each, or with none. Return their indexes."""
        wanted = np.zeros((len(texts), self.levels), np.float32) if levels is None else np.asarray(levels, np.float32)
        if wanted.ndim == 1:
            wanted = self.bells(wanted)
        tasks = np.full((len(texts), self._tasks), np.nan, np.float32)
        for task, values in (side or {}).items():
            tasks[:, task] = values
        self._parts.append(Targets(wanted, np.full(len(texts), weight, np.float32), tasks))
        self.texts += texts
        return slice(len(self.texts) - len(texts), len(self.texts))

    def add_words(
        self,
        words: Mapping[str, float],
        effect: WordEffect,
        frames: substitution.Frames,
        frame_levels: Floats,
        weight: float,
    ) -> None:
        """Add each word, and some invented ones, alone and in place of a word of an easy sentence."""
        levels = dict.fromkeys(substitution.invented_words(list(words), INVENTED_WORDS, 0), effect.unseen) | dict(words)
        self.add(list(levels), np.interp(list(levels.values()), *np.transpose(effect.alone)), weight / 2)
        filled = [
            (frame, word)
            for frame, word in frames.for_words(list(levels), times=3)
            # Without its hardest word a sentence would be easier than its label.
            if words.get(frame.lemma, np.inf) <= max(frame_levels[frame.sentence] - 1, 2)
        ]
        lifted = np.interp([levels[word] for _, word in filled], *np.transpose(effect.in_easy_sentence))
        own = frame_levels[[frame.sentence for frame, _ in filled]]
        self.add([frame.filled(word) for frame, word in filled], np.maximum(own, lifted), weight)

    def bells(self, centres: Floats) -> Floats:
        """Return a distribution around each centre. It narrows toward the ends, to keep its mean near the centre."""
        centres = centres.clip(1, self.levels)
        deviations = np.minimum(0.8, 0.35 + np.minimum(centres - 1, self.levels - centres) / 2)
        weights = np.exp(-(((np.arange(1, self.levels + 1) - centres[:, None]) / deviations[:, None]) ** 2) / 2)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)

    def targets(self) -> Targets:
        return Targets(
            *(np.concatenate([getattr(part, name) for part in self._parts]) for name in Targets.__annotations__)
        )
