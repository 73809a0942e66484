"""Reads and checks the model-labelled tables of easier words in scorer/train/labels."""

import unicodedata
from typing import NamedTuple

from readlevel_train.data import tables

TAGS = ("NOUN", "VERB", "ADJ", "ADV")


class Sense(NamedTuple):
    """A line of a bundle's table. Bars divide each of the last three cells."""

    lemma: str
    pos: str
    when: str
    """The cues that show this sense. The usual sense has none."""
    easier: str
    forms: str
    """An Arabic nominal's plural or verb's imperfect, for each easier word."""


def read(language: str) -> list[Sense]:
    """Return a language's senses by lemma, each lemma's in the order in which they are tried."""
    found: dict[tuple[str, str], list[Sense]] = {}
    for row in tables.read_rows(tables.LABELS / language / "easier-words.tsv.xz", ["lemma", "pos", "when", "easier"]):
        senses = found.setdefault((row["lemma"], row["pos"]), [])
        if senses and not senses[-1].when:
            raise row.error(f"{row['lemma']} has a row without cues above this one; put that row last")
        senses.append(sense(row))
    return [each for headword in sorted(found) for each in found[headword]]


def sense(row: tables.Row) -> Sense:
    """A hyphen stands for no easier word, or for no form."""
    when, easier = (unicodedata.normalize("NFC", row[column]) for column in ("when", "easier"))
    words = [] if easier == "-" else easier.split("|")
    forms = row["forms"].split("|") if row["forms"] else []
    if row["pos"] not in TAGS:
        raise row.error(f"pos is {row['pos'][:20]!r}; give one of {', '.join(TAGS)}")
    if when and any(cue.count("@") != 1 and ("@" in cue or len(cue.split()) != 1) for cue in when.split("|")):
        raise row.error("a cue is one word, or words around one @")
    if forms and len(forms) != len(words):
        raise row.error("give a form, or a hyphen, for each easier word")
    if row["lemma"] in words or any(not word or " ".join(word.split()) != word for word in words):
        raise row.error("an easier word is empty, has stray spaces or is the lemma itself")
    return Sense(row["lemma"], row["pos"], when, "|".join(words), "|".join(form.strip("-") for form in forms))
