"""Reads the SAMER readability lexicon (Al Khalil, Habash and Jiang 2020), which users bring themselves."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np

from readlevel_train.arrays import Floats
from readlevel_train.data import tables
from readlevel_train.errors import InputError

LEMMA, OCCURRENCES, LEVEL = "lemma#pos", "Occurrences", "readability (rounded average)"
LEVELS = 5
FEATURES = LEVELS + 1


def read_samer(path: Path) -> dict[str, Floats]:
    """Return each lemma's features: the share of its occurrences at each level, and its frequency."""
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros(LEVELS))
    for row in tables.read_rows(path, [LEMMA, OCCURRENCES, LEVEL]):
        lemma, _, _ = row[LEMMA].rpartition("#")
        if not lemma:
            raise row.error(f"{LEMMA} is {row[LEMMA][:40]!r}; write a lemma, # and its part of speech")
        counts[_spelling(lemma)][row.integer(LEVEL, 1, LEVELS) - 1] += row.integer(OCCURRENCES, 0, 10**12) + 1
    if not counts:
        raise InputError(f"{path} has no lemmas below its header; give the SAMER lexicon's TSV file")
    return {lemma: np.append(row / row.sum(), np.log(row.sum()) / 5) for lemma, row in counts.items()}


def _spelling(lemma: str) -> str:
    """Return a lemma as the worker writes it: with no sense number, and with shadda before its vowel."""
    composed = unicodedata.normalize("NFC", re.sub(r"_\d+$", "", lemma))
    return re.sub("([\u064b-\u0650])\u0651", "\u0651\\1", composed)
