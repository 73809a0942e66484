"""Reads the model-labelled Arabic words and sentences in scorer/train/labels/ar."""

import zlib

from readlevel_train.data import tables
from readlevel_train.data.diacritic_errors import bare

FOLDER = tables.LABELS / "ar"


def everyday_words() -> list[tables.Row]:
    """Return vocalised lemmas. The "plural" of a verb is its imperfect."""
    return list(tables.read_rows(FOLDER / "everyday-words.tsv.xz", ["lemma", "pos", "plural"]))


def names() -> list[tables.Row]:
    return list(tables.read_rows(FOLDER / "names.tsv.xz", ["vowelled", "kind"]))


def vowelled_sentences(pattern: str = "vowelled-*.txt.xz") -> list[str]:
    """Return the distinct children's sentences of the files that match a pattern."""
    paths = sorted(FOLDER.glob(pattern))
    return list(dict.fromkeys(line for path in paths for line in tables.read_text(path).splitlines()))


def is_held_out(sentence: str) -> bool:
    """Choose the twentieth of the vowelled sentences that neither the morphology nor the diacritizer learns from."""
    return zlib.crc32(bare(sentence).encode()) % 20 == 0
