"""Gathers the lines that the diacritizer learns from, and how often it sees each."""

import html
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from readlevel_train.data import tables
from readlevel_train.data.diacritic_errors import MARK, bare
from readlevel_train.data.letter_labels import DAMMA, FATHA, KASRA, SUKUN
from readlevel_train.data.noun_vocaliser import Lexicon

LONGEST = 48
# One run of lines in so many is held out to check training.
HELD_OUT = 20
# BAREC's sources that are not modern prose, or that the reported sets draw on.
LEFT_OUT = ("WikiNews", "Hadith", "Quran", "Hanging Odes")


@dataclass
class Source:
    name: str
    lines: list[str]
    # The times that each line is seen in an epoch, on average. Held-out lines have 0.
    weight: float


def read_lines(path: Path) -> list[str]:
    return tables.read_text(path).splitlines()


def sources(data: Path) -> list[Source]:
    classical = _pieces(map(connect, read_lines(data / "ar/diacritics/tashkeela-train.txt.xz")))
    news = [
        html.unescape(re.sub("<[^>]*>", " ", line))
        for line in read_lines(data / "ar/diacritics/tashkeela-modern.txt.xz")
    ]
    dev = tables.read_rows(data / "ar/barec/dev-sentences.csv", ["Sentence", "Source"])
    school = [row["Sentence"] for row in dev if row["Source"] not in LEFT_OUT]
    modern = _pieces(connect(line) for line in news + school if len(MARK.findall(line)) > 0.4 * len(bare(line)))

    lexicon = Lexicon(data / "ar/barec/lemma-level-counts.csv.xz")

    def by_lexicon(name: str) -> list[str]:
        texts = (json.loads(line)["text"] for line in read_lines(data / f"ar/text/{name}.jsonl.xz"))
        return _pieces(lexicon.vocalise(line) for text in texts for line in re.split(r"\n|(?<=[.؟!]) ", text))

    return [
        *_hold_out("Classical", classical, 1, 5 * HELD_OUT),
        *_hold_out("modern", modern, 3, HELD_OUT),
        Source("Wikipedia", by_lexicon("wikipedia"), 0.3),
        Source("stories", by_lexicon("generated-stories"), 0.25),
        Source("lemmas", lexicon.nouns(), 1),
    ]


def connect(line: str) -> str:
    """Write the vowel that is said in place of a sukun before a silent alef, as schoolbooks do."""

    def vowel(match: re.Match[str]) -> str:
        word, article = match[1], match[2] == "ال"
        if article and word in ("مِن", "وَمِن", "فَمِن", "لَمِن"):
            return word + FATHA
        return word + (DAMMA if word.endswith(("هُم", "كُم", "تُم", "هِم")) else KASRA)

    return re.sub(rf"(?<!\S)(\S+){SUKUN}(?= (ال?))", vowel, line)


def _pieces(lines: Iterable[str]) -> list[str]:
    """Cut long lines evenly, and drop what has no marks to learn from."""
    pieces = []
    for words in map(str.split, lines):
        parts = len(words) // LONGEST + 1
        pieces += [" ".join(words[len(words) * n // parts : len(words) * (n + 1) // parts]) for n in range(parts)]
    return [piece for piece in pieces if re.search(f"[ب-غف-ي]{MARK.pattern}", piece)]


def _hold_out(name: str, lines: list[str], weight: float, every: int) -> list[Source]:
    """Hold out runs of lines, since neighbours share their rare words."""
    held = [line for number, line in enumerate(lines) if number // 20 % every == 0]
    kept = [line for number, line in enumerate(lines) if number // 20 % every != 0]
    return [Source(name, kept, weight), Source(name, held, 0)]
