"""The diacritizer's training lines as arrays, and their batches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np

from readlevel_train.arrays import Ints
from readlevel_train.data import letter_labels
from readlevel_train.data.letter_labels import COLUMNS, ENTRIES, INSIDE, MARK, STEM, WORD, Indexes, Table
from readlevel_train.data.vocabulary import Vocabulary
from readlevel_train.data.vocalised_text import Source

LARGEST = {WORD: 28_000, STEM: 12_000, ENTRIES[0]: 20_000}
"""The sizes of the vocabularies that are cut short."""
LINES_PER_TABLE = 8000


@dataclass
class Examples:
    sources: Sequence[Source]
    vocabularies: list[Vocabulary]
    ids: Indexes
    labels: Indexes
    bounds: Ints
    """Line n has the rows from bounds[n] to bounds[n + 1]."""
    words: Ints
    """The number of words and signs in each line."""
    source: Ints
    """The index of each line's source."""

    @classmethod
    def of(cls, sources: Sequence[Source]) -> "Examples":
        parts = [
            (source.lines[start : start + LINES_PER_TABLE], source.weight)
            for source in sources
            for start in range(0, len(source.lines), LINES_PER_TABLE)
        ]
        with ProcessPoolExecutor() as pool:
            tables, labels = zip(*pool.map(_read, [lines for lines, _ in parts]), strict=True)
        vocabularies = _vocabularies(tables, [weight for _, weight in parts])
        ids = np.concatenate([table.ids(vocabularies) for table in tables])
        bounds = np.cumsum(np.concatenate([[0], *(table.lengths for table in tables)]))
        words = np.add.reduceat(ids[:, WORD] != INSIDE, bounds[:-1], dtype=np.int64)
        source = np.repeat(np.arange(len(sources)), [len(each.lines) for each in sources])
        return cls(sources, vocabularies, ids, np.concatenate(labels), bounds, words, source)

    def batches(self, lines: Ints, batch_words: int, random: np.random.Generator) -> list[Ints]:
        """Group lines of the same number of words and about the same number of letters."""
        lengths = np.diff(self.bounds)[lines] * random.uniform(0.9, 1.1, len(lines))
        ordered = lines[np.argsort(self.words[lines] * 1e5 + lengths)]
        groups: list[Ints] = []
        for alike in np.split(ordered, np.flatnonzero(np.diff(self.words[ordered])) + 1):
            groups += np.array_split(alike, -(-len(alike) * self.words[alike[0]] // batch_words))
        return [groups[index] for index in random.permutation(len(groups)) if len(groups[index])]

    def plan(self, steps: int, batch_words: int, seed: int) -> Iterator[Ints]:
        """Yield the lines of each step, epoch after epoch."""
        random = np.random.default_rng(seed)
        weights = np.array([each.weight for each in self.sources])[self.source]
        while steps > 0:
            times = (weights + random.random(len(weights))).astype(int)
            batches = self.batches(np.repeat(np.arange(len(times)), times), batch_words, random)
            yield from batches[:steps]
            steps -= len(batches)


def _read(lines: Sequence[str]) -> tuple[Table, Indexes]:
    table = letter_labels.read(lines)
    return table, letter_labels.labels(table)


def _vocabularies(tables: Sequence[Table], weights: Sequence[float]) -> list[Vocabulary]:
    """List each column's values, commonest first. The entries share one list."""
    vocabularies: list[Vocabulary] = []
    for column in range(len(COLUMNS)):
        if column == MARK or column in ENTRIES[1:]:
            vocabularies.append(letter_labels.MARKS if column == MARK else vocabularies[ENTRIES[0]])
            continue
        counts: Counter[str] = Counter()
        for table, weight in zip(tables, weights, strict=True):
            seen = np.bincount(table.columns[column]) * weight
            counts.update(dict(zip(table.names[column], seen.tolist(), strict=True)))
        vocabularies.append(Vocabulary([name for name, seen in counts.most_common(LARGEST.get(column)) if seen]))
    return vocabularies
