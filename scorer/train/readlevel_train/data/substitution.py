"""Makes sentences that differ from labelled ones in one word, so that a model learns what that word does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from readlevel_train import worker

OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")


@dataclass(frozen=True)
class Frame:
    """A sentence with a gap where a lemma stood. Any prefix, such as an Arabic article, stays before the gap."""

    sentence: int
    before: str
    lemma: str
    after: str

    def filled(self, word: str) -> str:
        return self.before + word + self.after


class Frames:
    """The frames of some sentences, by the part of speech of the gap."""

    def __init__(self, language: str, texts: Sequence[str], seed: int) -> None:
        self._language, self._random = language, np.random.default_rng(seed)
        self._by_tag: dict[str, list[Frame]] = defaultdict(list)
        for number, sentence in enumerate(worker.sentences(language, texts, "--tokens", "--trim")):
            text = texts[number]
            for token in sentence["tokens"]:
                start, end = token["end"] - len(token["lemma"]), token["end"]
                if token["word"] and start >= token["start"] and text[start:end].lower() == token["lemma"]:
                    self._by_tag[token["pos"]].append(Frame(number, text[:start], token["lemma"], text[end:]))

    def draw(self, tag: str) -> Frame:
        frames = self._by_tag[tag]
        return frames[self._random.integers(len(frames))]

    def for_words(self, words: Sequence[str], times: int) -> Iterator[tuple[Frame, str]]:
        """Yield frames that suit each word of an open class. A word that is tagged as a name is used as a noun."""
        for word, sentence in zip(words, worker.sentences(self._language, words, "--tokens"), strict=True):
            tag = sentence["tokens"][0]["pos"] if sentence["tokens"] else ""
            if (tag := "NOUN" if tag in ("PROPN", "X") else tag) in OPEN_CLASSES:
                yield from ((self.draw(tag), word) for _ in range(times))


def invented_words(words: Sequence[str], count: int, seed: int) -> list[str]:
    """Return words that nobody has seen, each the start of one word joined to the end of another."""
    random, long = np.random.default_rng(seed), [word for word in words if len(word) > 4 and word.isalpha()]
    pairs = ((long[first], long[second]) for first, second in random.integers(len(long), size=(count, 2)))
    return sorted({first[: len(first) // 2 + 1] + second[len(second) // 2 :] for first, second in pairs} - set(words))
