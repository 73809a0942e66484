"""Gathers the lexemes of all sources and writes the worker's tables."""

import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from readlevel_train import bundle
from readlevel_train.data import arabic_labels
from readlevel_train.models.morphology import nominals, particles, plurals, verbs
from readlevel_train.models.morphology.lexeme import UNKNOWN_VOWELS, Entry, Form, Lexeme, Paradigm
from readlevel_train.models.morphology.sources import Sources, own_lines
from readlevel_train.models.morphology.spelling import bare, comparable, from_buckwalter, key, without_ending, written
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
        self._listed = dict(self._listed_words())
        found = [
            *self._verbs(),
            *self._nominals(),
            *particles.lexemes(sources, self.counted),
            *self._listed_particles(),
        ]
        self.lexemes = [each for each in dict.fromkeys(found) if each.stem and self._occurs(each)]
        self.lexemes += nominals.guesses()

    def counted(self, vocalised: str, tags: Iterable[str]) -> list[Entry]:
        """Return the counted entries of a lemma that have one of the tags, commonest first."""
        return [entry for entry in self._counted.get(comparable(vocalised), ()) if entry.tag in tags]

    def is_listed(self, entry: Entry) -> bool:
        """Report whether a lemma is in one of the trainer's own lists of everyday words."""
        return entry in self._listed

    def _listed_words(self) -> Iterator[tuple[Entry, list[str]]]:
        """Yield the words of the trainer's own lists, each with its plurals or its imperfect."""
        rows = [(row["lemma"], row["pos"], row["plural"].split()) for row in arabic_labels.everyday_words()]
        rows += [(singular, "noun", words) for singular, *words in own_lines("nouns.txt")]
        forms: dict[Entry, list[str]] = defaultdict(list)
        for lemma, tag, words in rows:
            vocalised = without_ending(lemma) if tag == "verb" else lemma
            alike = {"noun", "adj"} if tag in NOMINAL else {tag}
            entry, *_ = self.counted(vocalised, [tag]) or self.counted(vocalised, alike) or [Entry(vocalised, tag)]
            forms[entry] += words
        yield from forms.items()

    def _listed_particles(self) -> Iterator[Lexeme]:
        for entry in self._listed:
            if entry.tag not in particles.OPEN and entry not in self.sources.counts:
                yield Lexeme.of(entry, "everyday closed", [Form(written(entry.vocalised), "-", "-")])

    def _occurs(self, lexeme: Lexeme) -> bool:
        zipf = self.sources.zipf
        if lexeme.entry in self.sources.counts or lexeme.entry in self._listed:
            return True
        return any(word in zipf or "ال" + word in zipf for word in lexeme.spellings())

    def _verbs(self) -> Iterator[Lexeme]:
        rows: dict[tuple[str, str], list[verbs.StemRow]] = defaultdict(list)
        for table, aspect in ASPECTS.items():
            for row in self.sources.camel[table]:
                form, conditions = from_buckwalter(row["FORM"]), row["COND-S"].split()
                if aspect == "imperative" and row["LEMMA"].startswith(">a") and row["LEMMA"][3:4] == "o":
                    form = re.sub("^ٱ.", "أَ", form)  # The table gives the fourth form the first's alef.
                rows[row["LEMMA"], aspect].append(verbs.StemRow(written(form), row["COND-T"], conditions, form))
        listed = {comparable(from_buckwalter(lemma)) for lemma, _ in rows}
        everyday = {comparable(entry.vocalised): entry for entry in self._listed if entry.tag == "verb"}
        for lemma, entry in everyday.items():
            if lemma not in listed:
                for aspect, stems in verbs.sound_stems(entry.vocalised, self._listed[entry][0]).items():
                    yield from verbs.conjugate(entry, aspect, stems, transitive=False)
        # A counted verb that CAMeL Morph vocalises otherwise takes the stems of those that are written like it.
        unlisted = defaultdict(list)
        for entry in self.sources.counts:
            if entry.tag == "verb" and comparable(entry.vocalised) not in listed:
                unlisted[key(bare(entry.vocalised))].append(entry)
        for (lemma, aspect), stem_rows in rows.items():
            vocalised = from_buckwalter(lemma)
            entries = self.counted(vocalised, ["verb"]) or [
                everyday.get(comparable(vocalised), Entry(vocalised, "verb"))
            ]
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
        for entry, words in self._listed.items():
            if entry.tag in NOMINAL:
                entries[entry] = None
                yield from (_plural(entry, "listed", word) for word in words)
        for entry in entries:
            origin = "name" if entry.tag == "noun_prop" else "nominal"
            if entry in self._listed and entry not in self.sources.counts:
                origin = "everyday"
            yield Lexeme.of(entry, origin, nominals.decline(entry, self.sources.zipf), nominals.vowels(entry))
            if entry.tag == "noun":
                yield from self._plurals(entry)

    def _plurals(self, entry: Entry) -> Iterator[Lexeme]:
        singular = written(entry.vocalised)
        for plural, rule in dict(plurals.propose(singular)).items():
            if plural != singular and ("ال" + plural in self.sources.zipf or plural + "ها" in self.sources.zipf):
                yield _plural(entry, "plural " + rule, plural)


def _plural(entry: Entry, origin: str, plural: str) -> Lexeme:
    """Return a broken plural. One without marks gets those that its shape allows."""
    word, plural = written(plural), plural.replace("\u064bى", "َى")
    vowels = plural if plural != bare(plural) else " ".join(plurals.vocalise(entry.vocalised, word)) or UNKNOWN_VOWELS
    return Lexeme.of(entry, origin, nominals.uninflected(word, "broken", word.endswith("ي")), vowels)


def _irregular(entry: Entry, row: Mapping[str, str]) -> Lexeme:
    """Return a broken plural or an irregular feminine that CAMeL Morph lists."""
    end = next((end for condition, end in NOMINAL_ENDS.items() if condition in row["COND-S"]), "")
    word = written(from_buckwalter(row["FORM"])) + end + ("ة" if row["COND-T"] == "FS" else "")
    inflection = "broken" if row["NUM"] == "p" else "singular.f"
    return Lexeme.of(entry, "listed", nominals.uninflected(word, inflection, end == "ي"), from_buckwalter(row["FORM"]))


def tables(lexemes: Iterable[Lexeme], counts: Mapping[Entry, int]) -> dict[str, bytes]:
    """Return the files of lemmas, stems, their vowels and paradigms."""
    entries: dict[Entry, int] = {}
    paradigms: dict[Paradigm, int] = {}
    stems, vowels = [], []
    for entry, origin, stem, paradigm, spellings in sorted(set(lexemes), key=lambda each: (key(each.stem), each)):
        numbers = entries.setdefault(entry, len(entries)), paradigms.setdefault(paradigm, len(paradigms))
        stems.append((stem, origin, *numbers))
        vowels.append(spellings)
    lemmas = [(*entry, bare(entry.vocalised), universal(entry), _band(counts.get(entry, 0))) for entry in entries]
    rows = [(number, *row) for paradigm, number in paradigms.items() for row in paradigm]
    return {
        "lemmas.tsv.gz": _tsv(lemmas),
        "stems.tsv.gz": _tsv(stems),
        "vowels.txt.gz": bundle.lines(vowels),
        "paradigms.tsv.gz": _tsv(rows),
    }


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
