"""Gathers the lines that the diacritizer learns from, how often it sees each, and those that it is measured on."""

import html
import itertools
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from readlevel_train.data import arabic_labels, marked_prose, tables
from readlevel_train.data.diacritic_errors import MARK, bare
from readlevel_train.data.letter_labels import DAMMA, FATHA, KASRA, SUKUN

LONGEST = 40
# BAREC's sources that are not modern prose, or that the reported sets draw on.
LEFT_OUT = ("WikiNews", "Hadith", "Quran", "Hanging Odes")
# A modern line that shares so many words in a row with a measured one is not learnt from.
SHARED_WORDS = 5
WORD = re.compile("[ء-غف-ي]+")


@dataclass
class Source:
    name: str
    lines: list[str]
    weight: float
    """The times that each line is seen in an epoch, on average. Lines for tuning have 0."""


def read_lines(path: Path) -> list[str]:
    return tables.read_text(path).splitlines()


def wild2max(data: Path, genres: Sequence[str]) -> list[str]:
    """Return sentences in which one word is vocalised and the others are bare."""
    records = (record for _, record in tables.read_records(data / "ar/diacritics/wild2max-dev.jsonl.xz"))
    return [
        " ".join([bare(record["before"]), record["gold"], bare(record["after"])]).replace("\u0670", "").strip()
        for record in records
        if record["genre"] in genres
    ]


def sources(data: Path, measured: Iterable[str]) -> list[Source]:
    """`measured` are the lines of the figures, which modern text must not overlap."""
    folder = data / "ar"
    tashkeela = [*read_lines(folder / "diacritics/tashkeela-modern-more.txt.xz")]
    tashkeela += (
        html.unescape(re.sub("<[^>]*>", " ", line))
        for line in read_lines(folder / "diacritics/tashkeela-modern.txt.xz")
    )
    dev = tables.read_rows(folder / "barec/dev-sentences.csv", ["Sentence", "Source"])
    school = [row["Sentence"] for row in dev if row["Source"] not in LEFT_OUT]
    own = arabic_labels.vowelled_sentences()
    children = [line for line in own if not arabic_labels.is_held_out(line)]
    prose = marked_prose.read(data)
    tuning = wild2max(data, ["Novels", "News", "UN", "ChatGPT"])
    modern = [
        Source("Tashkeela, modern", _vocalised(tashkeela), 1.1),
        Source("modern prose", [line for line in prose if not arabic_labels.is_held_out(line)], 2.2),
        Source("BAREC dev", _vocalised(school), 3),
        Source("children's", children, 3),
        Source("children's, varied", _varied(children), 2),
    ]
    runs = {run for line in measured for run in _runs(line)}
    for source in modern:
        source.lines = [line for line in source.lines if runs.isdisjoint(_runs(line))]
    classical = _vocalised(read_lines(folder / "diacritics/tashkeela-train.txt.xz"))
    # Lines are taken in runs, since neighbours share their rare words.
    return [
        Source("Classical", [line for number, line in enumerate(classical) if number // 20 % 100], 0.7),
        *modern,
        Source("Classical", [line for number, line in enumerate(classical) if not number // 20 % 100], 0),
        Source("children's", [line for line in own if arabic_labels.is_held_out(line)], 0),
        Source("modern prose", [line for line in prose if arabic_labels.is_held_out(line)], 0),
        Source("Wild2Max, for adults", [line for line in tuning if len(line.split()) < 100], 0),
    ]


def connect(line: str) -> str:
    """Write the vowel that is said in place of a sukun before a silent alef, as schoolbooks do."""

    def vowel(match: re.Match[str]) -> str:
        word, article = match[1], match[2] == "ال"
        if article and word in ("مِن", "وَمِن", "فَمِن", "لَمِن"):
            return word + FATHA
        return word + (DAMMA if word.endswith(("هُم", "كُم", "تُم", "هِم")) else KASRA)

    return re.sub(rf"(?<!\S)(\S+){SUKUN}(?= (ال?))", vowel, line)


def _vocalised(lines: Iterable[str]) -> list[str]:
    return _pieces(connect(line) for line in lines if len(MARK.findall(line)) > 0.4 * len(bare(line)))


def _pieces(lines: Iterable[str]) -> list[str]:
    """Cut long lines evenly, and drop what has no word."""
    pieces = []
    for words in map(str.split, lines):
        parts = len(words) // LONGEST + 1
        pieces += [" ".join(words[len(words) * n // parts : len(words) * (n + 1) // parts]) for n in range(parts)]
    return [piece for piece in pieces if WORD.search(piece)]


def _varied(lines: Sequence[str]) -> list[str]:
    """Return each sentence with a leading و, without its stop or joined to the next, as they stand in a story."""
    choose, varied = random.Random(0).choice, []
    for line, following in itertools.pairwise(lines):
        opening, second = (
            each if each.startswith(("و", "ف")) or not WORD.match(each) else "وَ" + each for each in (line, following)
        )
        varied.append(choose([opening, line.removesuffix("."), re.sub(r"\.$", "،", line) + " " + second]))
    return varied


def _runs(line: str) -> Iterator[tuple[str, ...]]:
    """Yield a line's runs of SHARED_WORDS words, or all of a shorter line."""
    words = WORD.findall(bare(line))
    return (tuple(words[start : start + SHARED_WORDS]) for start in range(max(len(words) - SHARED_WORDS, 0) + 1))
