"""Makes a bundle on BAREC's scale from a sentence model and lemma counts."""

import statistics
from collections.abc import Sequence

from readlevel_train import bundle
from readlevel_train.arrays import Floats
from readlevel_train.bundle import Bundle, Part
from readlevel_train.models.sentence import lemmas

LEXICON = "lexicon.tsv.gz"
NAME_LEVEL = 4
"""BAREC puts most sentences that hold only names at levels 2 to 7."""


def build(name: str, purpose: str, model: Part, counts: lemmas.Counts) -> Bundle:
    """Return a bundle that is not yet calibrated. `counts` give words their levels."""
    words = {lemma: row for lemma, row in sorted(counts.items()) if row.sum() and any(map(str.isalpha, lemma))}
    entry = {"file": LEXICON, "unknown": _level_of_rarest(list(words.values())), "name": NAME_LEVEL}
    lexicon = bundle.lines(f"{lemma}\t{lemmas.word_level(row)}" for lemma, row in words.items())
    levels = {"scale": {"name": "barec19"}, "lexicon": entry, "trimmed": True}
    return Bundle(name, "ar", purpose, model | Part(levels, files={LEXICON: lexicon}))


def _level_of_rarest(rows: Sequence[Floats]) -> int:
    """A lemma that was never seen is taken to be like those seen least."""
    fewest = min(row.sum() for row in rows)
    return statistics.median_low(lemmas.word_level(row) for row in rows if row.sum() == fewest)
