"""Writes the lexicons from which the worker reads how common a form is and where it comes from."""

import math
from collections.abc import Collection, Mapping

from readlevel_train import bundle

WORDS = "words.tsv.gz"


def zipf(share: float) -> float:
    """Return the base-10 logarithm of the occurrences in a billion."""
    return 9 + math.log10(share)


def ranked(zipfs: Mapping[str, float]) -> list[str]:
    return sorted(zipfs, key=lambda form: (-zipfs[form], form))


def file(zipfs: Mapping[str, float], origins: Mapping[str, Collection[str]] | None = None) -> bytes:
    """Return a lexicon's file. `origins` gives the forms of each origin by its letter."""
    return bundle.lines(
        f"{form}\t{zipfs[form]:.2f}\t" + "".join(letter for letter, forms in (origins or {}).items() if form in forms)
        for form in ranked(zipfs)
    )
