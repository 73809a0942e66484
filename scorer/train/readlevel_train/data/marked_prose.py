"""Puts model-labelled vowel marks on sentences of the data folder's modern prose, which has none.

The labels hold none of that text: a row has a sentence's digest, and a hexadecimal digit for each of its letters.
"""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from readlevel_train.data import tables
from readlevel_train.data.diacritic_errors import bare
from readlevel_train.data.letter_labels import MARKS

LETTER = re.compile("[ء-غف-ي]")
RECORDS = ("text/generated-stories", "text/books", "text/wikipedia", "school-books")


def read(data: Path) -> list[str]:
    """Return the labelled sentences with their marks."""
    rows = tables.read_rows(tables.LABELS / "ar/prose-marks.tsv.xz", ["digest", "marks"])
    marks = {row["digest"]: row["marks"] for row in rows}
    return [with_marks(text, marks.pop(digest(text))) for _, text in sentences(data) if digest(text) in marks]


def sentences(data: Path) -> Iterator[tuple[str, str]]:
    """Yield each bare sentence of the prose, after the name of its file."""
    texts = {
        name: [record["text"] for _, record in tables.read_records(data / f"ar/{name}.jsonl.xz")] for name in RECORDS
    }
    texts["text/web-stories"] = [tables.read_text(data / "ar/text/web-stories.txt.xz")]
    for name, each in texts.items():
        plain = re.sub("[ـ\u200e\u200f]", "", bare("\n".join(each)))
        yield from ((name, " ".join(sentence.split())) for sentence in re.split(r"(?<=[.!?؟]) +|\n", plain))


def digest(sentence: str) -> str:
    return hashlib.blake2b(sentence.encode(), digest_size=5).hexdigest()


def with_marks(sentence: str, digits: str) -> str:
    """A digit is the index of a letter's marks among the diacritizer's classes."""
    marks = (MARKS.entries[int(digit, 16)].strip("-") for digit in digits)
    return LETTER.sub(lambda letter: letter[0] + next(marks), sentence)
