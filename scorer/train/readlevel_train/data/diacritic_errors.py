"""The diacritic error rate, as Fadel et al. define it. It needs only the standard library, for the benchmark's sake."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

MARK = re.compile("[\u064b-\u0652]")
_WORD = re.compile("[ء-غف-ي][ء-\u0652]*")
_LETTER = re.compile(f"([ء-غف-ي])({MARK.pattern}*)(?=([ء-ي])?)")


class ErrorRates(NamedTuple):
    """Shares of the letters whose marks are wrong. A letter that should have none counts too."""

    with_endings: float
    without_endings: float


def bare(text: str) -> str:
    return MARK.sub("", text)


def error_rates(gold: Iterable[str], found: Iterable[str]) -> ErrorRates:
    """Compare lines. Letters that `found` has lost or changed are left out, and so is the kasra under إ."""
    every, inner = [], []
    for gold_line, found_line in zip(gold, found, strict=True):
        wanted, given = _LETTER.findall(gold_line), _LETTER.findall(found_line)
        letters, found_letters = ([letter for letter, _, _ in line] for line in (wanted, given))
        same = letters == found_letters
        blocks = (
            [(0, 0, len(wanted))]
            if same
            else SequenceMatcher(None, letters, found_letters, False).get_matching_blocks()
        )
        for i, j, size in blocks:
            for (letter, marks, following), (_, others, _) in zip(
                wanted[i : i + size], given[j : j + size], strict=True
            ):
                wrong = bool((set(marks) ^ set(others)) - set("\u0650" if letter == "إ" else ""))
                every.append(wrong)
                if following:
                    inner.append(wrong)
    return ErrorRates(sum(every) / len(every), sum(inner) / len(inner))


def wrong_words(gold: str, found: str) -> Iterator[tuple[int, bool]]:
    """Yield each word of `found` that `gold` vocalises: its offset, and whether any of its marks differs.

    What editions write at will is not compared: the kasra under إ, a vowel on a word's first alef, and whether the
    tanween of كتابًا stands on the alef.
    """
    for wanted, given in zip(_WORD.finditer(gold), _WORD.finditer(found), strict=True):
        if MARK.search(wanted[0]):
            yield given.start(), _comparable(wanted[0]) != _comparable(given[0])


def _comparable(word: str) -> str:
    word = re.sub("([اى])\u064b", "\u064b\\1", word)
    return unicodedata.normalize("NFC", re.sub("(?<=إ)\u0650|(?<=^ا)[\u064e-\u0650]", "", word))
