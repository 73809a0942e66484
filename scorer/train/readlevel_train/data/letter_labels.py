"""Reads lines as the worker's `letters` variant, and labels each letter from its marks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from readlevel_train import worker
from readlevel_train.data.vocabulary import UNKNOWN, Vocabulary

VARIANT = "letters"
COLUMNS = (
    *("letter", "mark", "place", "role1", "role2", "role3"),
    *("word", "stem", "origin", "proclitics", "enclitic"),
    *(f"{name}{rank}" for rank in (1, 2, 3) for name in ("entry", "pos", "inflection")),
)
LETTER, MARK, WORD, STEM = map(COLUMNS.index, ("letter", "mark", "word", "stem"))
ENTRIES = [column for column, name in enumerate(COLUMNS) if name.startswith("entry")]
# The id of the value that the columns from WORD on hold after a word's first letter. It is their commonest.
INSIDE = UNKNOWN + 1

FATHATAN, DAMMATAN, KASRATAN, FATHA, DAMMA, KASRA, SHADDA, SUKUN = map(chr, range(0x64B, 0x653))
VOWELS = ("", FATHATAN, DAMMATAN, KASRATAN, FATHA, DAMMA, KASRA, SUKUN)
# The graph's classes in order, as values of the mark column.
MARKS = Vocabulary([shadda + vowel or "-" for shadda in ("", SHADDA) for vowel in VOWELS])
CLASSES = len(MARKS.entries)
# A label is a class, or one of three partial labels: DOUBLED (has a shadda), SINGLE (has none) and UNLABELLED.
BARE, DOUBLED, UNLABELLED, SINGLE = 0, len(VOWELS), CLASSES, CLASSES + 1

Indexes = NDArray[np.integer]


@dataclass
class Table:
    """The values of many lines, column by column, each as its index in its column's `names`."""

    columns: list[Indexes]
    names: list[list[str]]
    lengths: Indexes
    """The rows of each line."""

    def among(self, column: int, names: Iterable[str]) -> NDArray[np.bool_]:
        """Return for each row whether its value is one of `names`."""
        wanted = set(names)
        return np.array([name in wanted for name in self.names[column]])[self.columns[column]]

    def ids(self, vocabularies: Sequence[Vocabulary]) -> NDArray[np.int16]:
        numbered = (np.array(each.ids(names), np.int16) for each, names in zip(vocabularies, self.names, strict=True))
        return np.stack([ids[values] for ids, values in zip(numbered, self.columns, strict=True)], 1)

    def classes(self) -> NDArray[np.int8]:
        """Return the class of each row's marks as they are written."""
        return np.array([MARKS.entries.index(name) for name in self.names[MARK]], np.int8)[self.columns[MARK]]


def read(lines: Sequence[str]) -> Table:
    indexes: list[dict[str, int]] = [defaultdict(count().__next__) for _ in COLUMNS]
    columns: list[list[int]] = [[] for _ in COLUMNS]
    lengths = []
    for sentence in worker.sentences("ar", lines, "--variant", VARIANT):
        variant = sentence["variants"][VARIANT]
        for name, index, column in zip(COLUMNS, indexes, columns, strict=True):
            column.extend(map(index.__getitem__, variant[name]))
        lengths.append(len(variant["letter"]))
    arrays = [np.array(column, np.min_scalar_type(len(index))) for column, index in zip(columns, indexes, strict=True)]
    return Table(arrays, [list(index) for index in indexes], np.array(lengths))


def labels(table: Table) -> NDArray[np.int8]:
    """Return each row's label. Editions leave marks out, so a bare letter is BARE only where spelling requires it.

    In a word that has any mark, a bare letter is at least known to have no shadda.
    """
    written = table.classes()
    before, after = np.roll(written, 1) % DOUBLED, np.roll(written, -1)
    words = np.cumsum(~table.among(WORD, "+"))
    vocalised = np.bincount(words, written)[words] > 0
    long = table.among(LETTER, "و") & (before == VOWELS.index(DAMMA))
    long |= table.among(LETTER, "ي") & (before == VOWELS.index(KASRA))
    silent = table.among(LETTER, "ل") & np.roll(table.among(LETTER, "ال"), 1) & (after >= DOUBLED) | long
    found = np.where((written == BARE) & ~silent, np.where(vocalised, SINGLE, UNLABELLED), written).astype(np.int8)
    # Some editions put a sukun on a long vowel, or a vowel on the alef that starts a word.
    found[long & (written == VOWELS.index(SUKUN)) | table.among(LETTER, "اآى") & vocalised] = BARE
    found[table.among(LETTER, "إ") & (written != VOWELS.index(KASRATAN))] = VOWELS.index(KASRA)
    return found
