"""Reads the lists that the lexicon is made of."""

import csv
import gzip
import io
import re
import tarfile
from dataclasses import dataclass
from pathlib import Path

import msgpack

from readlevel_train.data import tables
from readlevel_train.errors import InputError
from readlevel_train.models.morphology.lexeme import Entry
from readlevel_train.models.morphology.spelling import WORD, bare

LEVELS = [str(level) for level in range(1, 20)]
Table = list[dict[str, str]]


@dataclass(frozen=True)
class Sources:
    counts: dict[Entry, int]
    """How often each lemma occurs in BAREC."""
    camel: dict[str, Table]
    """The rows of CAMeL Morph's tables, by the middle of the file's name."""
    zipf: dict[str, float]
    """The Zipf frequency of written words."""

    @classmethod
    def read(cls, data: Path) -> "Sources":
        return cls(
            _counts(data / "ar/barec/lemma-level-counts.csv.xz"),
            _camel(data / "ar/morphology/camel-morph-msa.tar.xz"),
            _zipf(data / "ar/wordfreq.msgpack.gz"),
        )


def own_lines(name: str) -> list[list[str]]:
    """Return the words of each line of one of the trainer's own lists, without its comments."""
    return [line.split() for line in tables.packaged_lines(name)]


def _counts(path: Path) -> dict[Entry, int]:
    """Skip the words that the analyser did not know, which are listed without vowels and with clitics."""
    counts = {}
    for row in tables.read_rows(path, ["Lemma", "POS", *LEVELS]):
        lemma, tag = row["Lemma"], row["POS"]
        vocalised = lemma != bare(lemma) or re.fullmatch("(.ا|آ)+.?", lemma) or (tag == "abbrev" and len(lemma) < 4)
        if vocalised and WORD.fullmatch(bare(lemma)):
            counts[Entry(lemma, tag)] = sum(row.integer(level, 0, 10**9) for level in LEVELS)
    return counts


def _camel(path: Path) -> dict[str, Table]:
    found = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if (name := re.search(r"MSA-(.*LEX.*)\.csv$", member.name)) and (file := archive.extractfile(member)):
                    rows = csv.DictReader(io.StringIO(file.read().decode()))
                    found[name[1]] = [row for row in rows if row["DEFINE"] == "LEXICON"]
    except (tarfile.TarError, EOFError) as error:
        raise InputError(f"{path} is not a whole archive ({error}); copy it again") from None
    return found


def _zipf(path: Path) -> dict[str, float]:
    """Read wordfreq's format: a header, then the words of each hundredth of a power of ten, commonest first."""
    _, *steps = msgpack.unpackb(gzip.decompress(path.read_bytes()))
    return {word: 9 - step / 100 for step, words in enumerate(steps) for word in words if WORD.fullmatch(word)}
