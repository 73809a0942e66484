"""Chooses the terms of a bag of words, and counts them in the training sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy import sparse

from readlevel_train import bundle
from readlevel_train.arrays import Ints
from readlevel_train.data.texts import VARIANT, Sentence, Texts, tally
from readlevel_train.worker import Json


@dataclass(frozen=True)
class Kind:
    column: str
    unit: Literal["cell", "part", "pair"] = "cell"
    """The manifest's name for what a term is: a whole value, a syllable of one, or two neighbouring values."""

    def terms(self, sentence: Sentence) -> list[str]:
        values = sentence.columns[self.column]
        if self.unit == "part":
            return [part for value in values for part in value.split(" ")]
        if self.unit == "pair":
            return [f"{before}\t{value}" for before, value in pairwise(["", *values])]
        return values


FORMS, SYLLABLES, FORM_PAIRS = Kind("form"), Kind("form", "part"), Kind("form", "pair")


class Bag:
    def __init__(self, terms: Mapping[Kind, Sequence[str]]) -> None:
        self.terms = terms
        ends = np.cumsum([0, *map(len, terms.values())])
        self.spans = {kind: slice(start, end) for kind, (start, end) in zip(terms, pairwise(ends), strict=True)}
        self.size = int(ends[-1])

    @classmethod
    def of(cls, texts: Texts, groups: Ints, most: Mapping[Kind, int], more_forms: Iterable[str] = ()) -> "Bag":
        """List `more_forms`, and the most widespread terms of each kind among those in two groups of documents."""
        terms = {}
        for kind, limit in most.items():
            used: dict[int, set[str]] = defaultdict(set)
            for group, sentence in zip(groups[texts.owners].tolist(), texts.sentences, strict=True):
                used[group].update(kind.terms(sentence))
            counts = Counter(term for own in used.values() for term in own)
            shared = sorted((-count, term) for term, count in counts.items() if count > 1)[:limit]
            terms[kind] = sorted({term for _, term in shared}.union(more_forms if kind == FORMS else ()))
        return cls(terms)

    def count(self, sentences: Sequence[Sentence]) -> sparse.csr_array:
        """Return a row of counts for each sentence."""
        blocks = []
        for kind, terms in self.terms.items():
            ids = {term: number for number, term in enumerate(terms)}
            blocks.append(
                tally([[ids[term] for term in kind.terms(each) if term in ids] for each in sentences], len(ids))
            )
        return sparse.hstack(blocks, format="csr")

    def files(self) -> dict[str, bytes]:
        return {_file(kind): bundle.lines(terms) for kind, terms in self.terms.items()}

    def entry(self) -> Json:
        """Return the manifest's "bag"."""
        lists = [{"column": kind.column, "unit": kind.unit, "file": _file(kind)} for kind in self.terms]
        return {"variant": VARIANT, "terms": lists}


def _file(kind: Kind) -> str:
    return f"{kind.column}-{kind.unit}s.txt.gz"
