"""Reads and checks the model-labelled tables of easier words in scorer/train/labels."""

import unicodedata
from typing import NamedTuple

from readlevel_train.data import tables

TAGS = ("NOUN", "VERB", "ADJ", "ADV")


class Synonym(NamedTuple):
    lemma: str
    pos: str
    easier: str
    form: str
    """An Arabic nominal's plural or verb's imperfect. It is empty if there is none."""


def read(language: str) -> list[Synonym]:
    """Return a language's easier words by lemma, each lemma's best first."""
    found: dict[tuple[str, str], list[Synonym]] = {}
    for row in tables.read_rows(tables.LABELS / language / "easier-words.tsv.xz", ["lemma", "pos", "easier"]):
        if (headword := (row["lemma"], row["pos"])) in found:
            raise row.error(f"{row['lemma']} is listed twice; join its rows")
        found[headword] = synonyms(row)
    return [synonym for headword in sorted(found) for synonym in found[headword]]


def synonyms(row: tables.Row) -> list[Synonym]:
    """Return the words of a row, in which bars divide both "easier" and "forms"."""
    words = unicodedata.normalize("NFC", row["easier"]).split("|")
    forms = row["forms"].split("|") if row["forms"] else ["-"] * len(words)
    if row["pos"] not in TAGS:
        raise row.error(f"pos is {row['pos'][:20]!r}; give one of {', '.join(TAGS)}")
    if len(forms) != len(words):
        raise row.error("give a form, or a hyphen, for each easier word")
    if row["lemma"] in words or any(not word or " ".join(word.split()) != word for word in words):
        raise row.error("an easier word is empty, has stray spaces or is the lemma itself")
    pairs = zip(words, forms, strict=True)
    return [Synonym(row["lemma"], row["pos"], word, "" if form == "-" else form) for word, form in pairs]
