"""Counts syllables and their n-grams in unlabelled text, and computes their context vectors."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import numpy.typing as npt
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from readlevel_train.arrays import Floats
from readlevel_train.data.vocabulary import PADDING, UNKNOWN, Vocabulary

Ids = npt.NDArray[np.int64]

LONGEST_NGRAM = 4
MOST_FORMS = 30_000
"""Few enough that the ids of the longest n-gram fit one 64-bit number."""
CONTEXTS = 1500


class Corpus:
    """Sentences as one array of ids, with padding between them."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.forms = Vocabulary.of((form for sentence in sentences for form in sentence), most=MOST_FORMS)
        ids = [PADDING] * 2
        for sentence in sentences:
            ids += [*self.forms.ids(sentence), PADDING]
        self.ids: Ids = np.array(ids + [PADDING] * (LONGEST_NGRAM + 2))

    def find(self, ngrams: Vocabulary, size: int) -> Ids:
        """Return for each place the id of the n-gram of `size` forms that starts there, or 0."""
        parts = np.array([self.forms.ids(ngram.split(" ")) for ngram in ngrams.entries]).reshape(-1, size)
        keys = np.where((parts == UNKNOWN).any(1), -1, parts @ len(self.forms) ** np.arange(size))
        order = np.argsort(keys)
        wanted = self._keys(size)
        nearest = order[np.searchsorted(keys, wanted, sorter=order).clip(max=len(keys) - 1)]
        return np.where(keys[nearest] == wanted, nearest + UNKNOWN + 1, PADDING)

    def _keys(self, size: int) -> Ids:
        return np.sum([np.roll(self.ids, -shift) * len(self.forms) ** shift for shift in range(size)], axis=0)  # type: ignore[no-any-return]

    def collocations(self, least: int, most: int) -> list[str]:
        """Return the `most` strongly associated pairs among those seen at least `least` times."""
        keys, counts = np.unique(self._keys(2), return_counts=True)
        second, first = np.divmod(keys, len(self.forms))
        alone = np.bincount(self.ids)
        spelled = np.array([False, False, *(form.isalpha() for form in self.forms.entries)])
        strength = (counts >= least) * spelled[first] * spelled[second] * counts**1.5 / alone[first] / alone[second]
        best = [at for at in np.argsort(-strength, kind="stable")[:most] if strength[at] > 0]
        return [" ".join(self.forms.entries[part[at] - UNKNOWN - 1] for part in (first, second)) for at in best]

    def segment(self, dictionary: Collection[str]) -> tuple[Counter[str], npt.NDArray[np.bool_]]:
        """Cut the text by longest match. Return each word's count, and the places where a form stands alone."""
        tables = [self.forms, *(ngrams_of(dictionary, size) for size in range(2, LONGEST_NGRAM + 1))]
        found = [self.ids, *(self.find(table, size) for size, table in enumerate(tables[1:], 2))]
        longest = np.max([np.where(ids > PADDING, size, 1) for size, ids in enumerate(found, 1)], axis=0).tolist()
        sizes, place = np.zeros(len(longest), np.int8), 0
        while place < len(longest):
            sizes[place] = longest[place]
            place += longest[place]
        counts: Counter[str] = Counter()
        for size, (table, ids) in enumerate(zip(tables, found, strict=True), 1):
            seen = np.bincount(ids[sizes == size], minlength=len(table))[UNKNOWN + 1 :]
            counts.update(dict(zip(table.entries, seen.tolist(), strict=True)))
        return +counts, sizes == 1

    def vectors(self, found: Ids, rows: int, size: int, width: int) -> Floats:
        """Return a vector for each id of `found`, from the two forms on either side of its occurrences.

        N-grams that occur in the same contexts, as words of one part of speech do, get similar vectors.
        """
        places = np.flatnonzero(found > UNKNOWN)
        blocks = []
        for shift, weight in ((-2, 0.4), (-1, 1), (size, 1), (size + 1, 0.4)):
            beside = np.minimum(self.ids[places + shift], CONTEXTS)
            counts = sparse.csr_array((np.ones(len(places), np.float32), (found[places], beside)), (rows, CONTEXTS + 1))
            # The root evens out counts, and the division keeps the commonest neighbours from deciding all.
            blocks.append(weight * normalize(counts.sqrt().multiply((counts.sum(0) + 1) ** -0.25).tocsr()))
        left, strengths, _ = randomized_svd(sparse.hstack(blocks).tocsr(), width + 1, n_iter=4, random_state=0)
        vectors: Floats = normalize((left * np.sqrt(strengths))[:, 1:]) * np.sqrt(width)
        vectors[np.bincount(found[places], minlength=rows) == 0] = 0
        return vectors.astype(np.float32)


def ngrams_of(words: Iterable[str], size: int) -> Vocabulary:
    return Vocabulary(sorted({word for word in words if word.count(" ") == size - 1}))
