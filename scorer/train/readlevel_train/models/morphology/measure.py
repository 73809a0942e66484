"""Measures the worker's analysis against annotated sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from readlevel_train.models.morphology.gold import Sentence, Word
from readlevel_train.models.morphology.lattice import analyse, lattices
from readlevel_train.models.morphology.lexeme import Entry
from readlevel_train.models.morphology.spelling import WORD, bare, written
from readlevel_train.models.morphology.tags import universal


class Answer(NamedTuple):
    source: str
    word: Word
    lemma: str
    pos: str
    segments: str

    @property
    def lemma_agrees(self) -> bool:
        return written(self.word.lemma) == written(self.lemma)

    @property
    def pos_agrees(self) -> bool:
        return universal(Entry(self.word.lemma, self.word.tag)) == self.pos


def answers(sentences: Sequence[Sentence], files: Mapping[str, bytes]) -> Iterator[Answer]:
    """Yield the worker's answer for each labelled Arabic word."""
    for sentence, analysed in zip(sentences, analyse(sentences, files, "--tokens"), strict=True):
        tokens = (token for token in analysed["tokens"] if WORD.match(token["form"]))
        for word, token in zip(sentence.arabic_words(), tokens, strict=True):
            if WORD.fullmatch(bare(word.lemma)):
                yield Answer(sentence.source, word, token["lemma"], token["pos"], " ".join(token["segments"]))


def table(found: Sequence[Answer], fitted: Sequence[Sentence]) -> str:
    """Return a Markdown row for each source."""
    seen = {word.form for sentence in fitted for word in sentence.words}
    rows = []
    for source in dict.fromkeys(answer.source for answer in found):
        own = [answer for answer in found if answer.source == source]
        new = [answer for answer in own if answer.word.form not in seen]
        values = [
            source,
            f"{len(own):,}",
            _share([answer.lemma_agrees for answer in own]),
            f"{_share([answer.lemma_agrees for answer in new])} of {len(new):,}",
            _share([answer.segments == answer.word.segments for answer in own if answer.word.segments]),
            _share([answer.pos_agrees for answer in own if answer.word.tag not in ("", "foreign", "digit", "punc")]),
        ]
        rows.append(f"| {' | '.join(values)} |")
    return "\n".join(rows)


def against_marks(sentences: Sequence[Sentence], files: Mapping[str, bytes]) -> dict[str, str]:
    """Return the number of words of vowelled sentences, and the shares that are known and that fit their marks."""
    known, fitting = [], []
    chosen = (each["variants"]["morph"] for each in analyse(sentences, files, "--variant", "morph"))
    for lattice, morph in zip(lattices(sentences, files), chosen, strict=True):
        rows = zip(morph["entry"], morph["pos"], morph["inflection"], morph["guess"], strict=True)
        for position, (*row, guess) in zip(lattice[1:-1], rows, strict=True):
            if position.word.form:
                same = (each for each in position.candidates if [each.entry, each.pos, each.inflection] == row)
                known.append(guess == "0")
                fitting.append(known[-1] and any(each.conflicts == "0" for each in same))
    return {"vowelled": f"{len(known):,}", "known": _share(known), "fitting": _share(fitting)}


def _share(agreements: Sequence[bool]) -> str:
    return f"{sum(agreements) / len(agreements):.1%}" if agreements else ""
