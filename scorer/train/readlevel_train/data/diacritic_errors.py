"""The diacritic error rate, as Fadel et al. define it. It needs only the standard library, for the benchmark's sake."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

MARK = re.compile("[\u064b-\u0652]")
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
