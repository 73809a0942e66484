"""Reads vocalised lines as the worker's `letters` variant, and labels each letter from its marks."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from readlevel_train import worker
from readlevel_train.data.vocabulary import UNKNOWN, Vocabulary

VARIANT = "letters"
COLUMNS = ("letter", "mark", "place", "word", "stem")
LETTER, MARK, PLACE, WORD, STEM = range(len(COLUMNS))
# The id of the value that the word and stem columns hold after a word's first letter. It is their commonest.
INSIDE = UNKNOWN + 1

FATHATAN, DAMMATAN, KASRATAN, FATHA, DAMMA, KASRA, SHADDA, SUKUN = map(chr, range(0x64B, 0x653))
VOWELS = ("", FATHATAN, DAMMATAN, KASRATAN, FATHA, DAMMA, KASRA, SUKUN)
# The graph's classes in order, as values of the mark column.
MARKS = Vocabulary([shadda + vowel or "-" for shadda in ("", SHADDA) for vowel in VOWELS])
CLASSES = len(MARKS.entries)
# A label is a class, or one of three partial labels: DOUBLED (has a shadda), SINGLE (has none) and UNLABELLED.
BARE, DOUBLED, UNLABELLED, SINGLE = 0, len(VOWELS), CLASSES, CLASSES + 1

Ints = NDArray[np.int32]


@dataclass
class Table:
    """The values of many lines, each as its index in its column's `names`."""

    values: Ints
    names: list[list[str]]
    # Line n is values[bounds[n]:bounds[n + 1]].
    bounds: Ints

    def among(self, column: int, names: Iterable[str]) -> NDArray[np.bool_]:
        """Return for each row whether its value is one of `names`."""
        return np.isin(self.names[column], list(names))[self.values[:, column]]

    def ids(self, vocabularies: Sequence[Vocabulary]) -> Ints:
        numbered = [np.array(each.ids(names), np.int32) for each, names in zip(vocabularies, self.names, strict=True)]
        return np.stack([ids[self.values[:, column]] for column, ids in enumerate(numbered)], 1)

    def classes(self) -> Ints:
        """Return the class of each row's marks as they are written."""
        return np.array([MARKS.entries.index(name) for name in self.names[MARK]], np.int32)[self.values[:, MARK]]


def read(lines: Sequence[str]) -> Table:
    indexes: list[dict[str, int]] = [defaultdict(count().__next__) for _ in COLUMNS]
    values = [array("i") for _ in COLUMNS]
    bounds = [0]
    for sentence in worker.sentences("ar", lines, "--variant", VARIANT):
        for name, index, column in zip(COLUMNS, indexes, values, strict=True):
            column.extend(map(index.__getitem__, sentence["variants"][VARIANT][name] or ()))
        bounds.append(len(values[0]))
    return Table(np.stack(values, 1), [list(index) for index in indexes], np.array(bounds, np.int32))


def labels(table: Table) -> Ints:
    """Return each row's label. Editions leave marks out, so a bare letter is BARE only where spelling requires it."""
    written = table.classes()
    before, after = np.roll(written, 1) % DOUBLED, np.roll(written, -1)
    words = np.cumsum(~table.among(WORD, "+"))
    vocalised = np.bincount(words, written)[words] > 0
    silent = (
        table.among(LETTER, "اآى") & vocalised
        | table.among(LETTER, "و") & (before == VOWELS.index(DAMMA))
        | table.among(LETTER, "ي") & (before == VOWELS.index(KASRA))
        | table.among(LETTER, "ل") & np.roll(table.among(LETTER, "ال"), 1) & (after >= DOUBLED)
    )
    found = np.where((written == BARE) & ~silent, UNLABELLED, written)
    found[table.among(LETTER, "إ")] = VOWELS.index(KASRA)
    return found
