"""Gathers the lexemes of all sources and writes the worker's tables."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from readlevel_train import bundle
from readlevel_train.models.morphology import nominals, particles, plurals, verbs
from readlevel_train.models.morphology.lexeme import Entry, Lexeme, Paradigm
from readlevel_train.models.morphology.sources import Sources, own_lines
from readlevel_train.models.morphology.spelling import bare, comparable, from_buckwalter, key, written
from readlevel_train.models.morphology.tags import NOMINAL, universal

ASPECTS = {"Verb-LEX-PV": "perfect", "Verb-LEX-IV": "imperfect", "Verb-LEX-CV": "imperative"}
NOMINAL_TABLES = ("Adj-LEX", "Adj-Comp-LEX", "Adj-Num-LEX", "Noun-Num-LEX", "Noun-Quant-LEX", "Noun-Prop-LEX")
# What a condition of CAMeL Morph leaves off the end of a nominal stem.
NOMINAL_ENDS = {"#iy": "ي", "#aY": "ى", "#aA": "ا", "#A'": "ء", "#o'": "ء"}
LOWEST_ZIPF = 2.0


class Lexicon:
    """The lexemes of the counted lemmas, and of CAMeL Morph's that occur in text."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._counted: dict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(sources.counts, key=lambda entry: -sources.counts[entry]):
            self._counted[comparable(entry.vocalised)].append(entry)
        found = [*self._verbs(), *self._nominals(), *particles.lexemes(sources, self.counted)]
        self.lexemes = [each for each in dict.fromkeys(found) if each.stem and self._occurs(each)]
        self.lexemes += nominals.guesses()

    def counted(self, vocalised: str, tags: Iterable[str]) -> list[Entry]:
        """Return the counted entries of a lemma that have one of the tags, commonest first."""
        return [entry for entry in self._counted.get(comparable(vocalised), ()) if entry.tag in tags]

    def _occurs(self, lexeme: Lexeme) -> bool:
        zipf = self.sources.zipf
        return lexeme.entry in self.sources.counts or any(
            word in zipf or "ال" + word in zipf for word in lexeme.spellings()
        )

    def _verbs(self) -> Iterator[Lexeme]:
        rows: dict[tuple[str, str], list[verbs.StemRow]] = defaultdict(list)
        for table, aspect in ASPECTS.items():
            for row in self.sources.camel[table]:
                stem = written(from_buckwalter(row["FORM"]))
                rows[row["LEMMA"], aspect].append(verbs.StemRow(stem, row["COND-T"], row["COND-S"].split()))
        listed = {comparable(from_buckwalter(lemma)) for lemma, _ in rows}
        # A counted verb that CAMeL Morph vocalises otherwise takes the stems of those that are written like it.
        unlisted = defaultdict(list)
        for entry in self.sources.counts:
            if entry.tag == "verb" and comparable(entry.vocalised) not in listed:
                unlisted[key(bare(entry.vocalised))].append(entry)
        for (lemma, aspect), stem_rows in rows.items():
            vocalised = from_buckwalter(lemma)
            entries = self.counted(vocalised, ["verb"]) or [Entry(vocalised, "verb")]
            for entry in entries + unlisted.get(key(bare(vocalised)), []):
                for stems in verbs.stems(stem_rows):
                    yield from verbs.conjugate(entry, aspect, stems, "intrans" not in stem_rows[0].conditions)

    def _nominals(self) -> Iterator[Lexeme]:
        entries = dict.fromkeys(entry for entry in self.sources.counts if entry.tag in NOMINAL)
        for table in NOMINAL_TABLES:
            for row in self.sources.camel[table]:
                vocalised, tag = from_buckwalter(row["LEMMA"]), row["FEAT"].split()[0].removeprefix("pos:")
                alike = {tag} if tag == "noun_prop" else NOMINAL - {"noun_prop"}
                for entry in self.counted(vocalised, alike) or [Entry(vocalised, tag)]:
                    entries[entry] = None
                    if row.get("NUM") == "p" or row.get("GEN") == "f":
                        yield _irregular(entry, row)
        for singular, *words in own_lines("irregular.txt"):
            entry, *_ = self.counted(singular, ["noun"]) or [Entry(singular, "noun")]
            entries[entry] = None
            for word in words:
                yield Lexeme.of(entry, "listed", nominals.uninflected(word, "broken", word.endswith("ي")))
        for entry in entries:
            origin = "name" if entry.tag == "noun_prop" else "nominal"
            yield Lexeme.of(entry, origin, nominals.decline(entry, self.sources.zipf))
            if entry.tag == "noun":
                yield from self._plurals(entry)

    def _plurals(self, entry: Entry) -> Iterator[Lexeme]:
        singular = written(entry.vocalised)
        for plural, rule in dict(plurals.propose(singular)).items():
            if plural != singular and ("ال" + plural in self.sources.zipf or plural + "ها" in self.sources.zipf):
                yield Lexeme.of(entry, "plural " + rule, nominals.uninflected(plural, "broken", plural.endswith("ي")))


def _irregular(entry: Entry, row: Mapping[str, str]) -> Lexeme:
    """Return a broken plural or an irregular feminine that CAMeL Morph lists."""
    end = next((end for condition, end in NOMINAL_ENDS.items() if condition in row["COND-S"]), "")
    word = written(from_buckwalter(row["FORM"])) + end + ("ة" if row["COND-T"] == "FS" else "")
    inflection = "broken" if row["NUM"] == "p" else "singular.f"
    return Lexeme.of(entry, "listed", nominals.uninflected(word, inflection, end == "ي"))


def tables(lexemes: Iterable[Lexeme], counts: Mapping[Entry, int]) -> dict[str, bytes]:
    """Return the files of lemmas, stems and paradigms."""
    entries: dict[Entry, int] = {}
    paradigms: dict[Paradigm, int] = {}
    stems = []
    for entry, origin, stem, paradigm in sorted(set(lexemes), key=lambda each: (key(each.stem), each)):
        numbers = entries.setdefault(entry, len(entries)), paradigms.setdefault(paradigm, len(paradigms))
        stems.append((stem, origin, *numbers))
    lemmas = [(*entry, bare(entry.vocalised), universal(entry), _band(counts.get(entry, 0))) for entry in entries]
    rows = [(number, *row) for paradigm, number in paradigms.items() for row in paradigm]
    return {"lemmas.tsv.gz": _tsv(lemmas), "stems.tsv.gz": _tsv(stems), "paradigms.tsv.gz": _tsv(rows)}


def frequencies(zipf: Mapping[str, float]) -> bytes:
    """Return the sorted CRC-32s of the words, each with twice its Zipf frequency in its last four bits."""
    bands = {
        zlib.crc32(word.encode()) & ~0xF: min(round(2 * value), 0xF)
        for word, value in reversed(list(zipf.items()))
        if value >= LOWEST_ZIPF
    }
    return np.sort(np.array([checksum | band for checksum, band in bands.items()], "<u4")).tobytes()


def _band(count: int) -> int:
    """Return 0 for no count. A count of 1, which the ranker is not fitted on, shares the band of 2."""
    return round(math.log2(max(count, 2))) if count else 0


def _tsv(rows: Iterable[Iterable[object]]) -> bytes:
    return bundle.lines("\t".join(map(str, row)) for row in rows)
