"""Learns each Vietnamese word's frequency and origin from word lists and unlabelled text."""

import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from readlevel_train import worker
from readlevel_train.data import frequencies, own_labels, tables
from readlevel_train.data.ngrams import Corpus

BAND_CHARACTERS = 2400
"""How much of each document is read, so that a few long ones do not decide the counts."""
LIST_WEIGHT = 0.75
"""The frequency list was counted on more text than ours, and on words that a segmenter had found."""


@dataclass(frozen=True)
class Lists:
    """The word lists, in the worker's normalised spelling."""

    headwords: set[str]
    word_shares: dict[str, float]
    syllable_shares: dict[str, float]
    easy_syllables: set[str]
    sino_syllables: set[str]
    sino_words: set[str]
    borrowed: set[str]
    dialect: set[str]

    @classmethod
    def read(cls, folder: Path) -> "Lists":
        def rows(name: str, delimiter: str = "\t") -> list[list[str]]:
            lines = tables.read_text(folder / f"{name}.xz").splitlines()
            return [line.split(delimiter) for line in lines if line]

        words, syllables = rows("word-frequency.tsv"), rows("syllable-frequency.txt", " ")
        # Most loans of one syllable are spelled as some native word is, so our own list picks among those.
        loans = [loan.strip() for row in rows("french-loanwords.txt") for loan in row[0].split(",")]
        loans = [
            re.sub("[ -]", between, loan) for loan in loans if re.search("[ -]", loan) for between in ("", " ", "-")
        ]
        return cls(
            headwords=set(_forms(row[0] for row in rows("wiktionary-headwords.txt"))),
            word_shares=_shares([row[0].replace("_", " ") for row in words], [10 ** -float(row[1]) for row in words]),
            syllable_shares=_shares([row[0] for row in syllables], [float(row[-1]) for row in syllables]),
            easy_syllables=set(_forms(row[0] for row in rows("easy-syllables-1000.txt"))),
            sino_syllables=set(
                _forms(each for row in rows("sino-syllables.csv") for each in re.findall(r"'(\w+)'", row[0]))
            ),
            sino_words=set(_forms(row[5] for row in rows("sino-words.tsv")[1:] if " " in row[5])),
            borrowed=set(_forms(loans + _own_list("borrowed.txt"))) - {"ra đi"},  # "Leave", far more than "radium".
            dialect=set(_forms(_own_list("dialect.txt"))),
        )

    def dictionary(self) -> set[str]:
        return self.headwords | set(self.word_shares)


def read_corpus(folder: Path) -> tuple[Corpus, Counter[str]]:
    """Return the unlabelled text, and the counts of syllables in the part that was written for children."""
    sent: list[worker.Json] = []
    for name, limit in (("text/wikipedia.jsonl.xz", None), ("bands.jsonl.xz", BAND_CHARACTERS)):
        rows = (row for _, row in tables.read_records(folder / name))
        sent += [{"id": row.get("band", "none"), "language": "vi", "text": row["text"][:limit]} for row in rows]
    bands = {  # Boilerplate counts once.
        tuple(map(sys.intern, sentence["variants"]["form"]["form"])): line["id"]
        for line in worker.features(sent, "--variant", "form")
        for sentence in line.get("sentences", ())
    }
    childrens = Counter(form for forms, band in bands.items() if band == "easy" for form in forms if form.isalpha())
    return Corpus(list(bands)), childrens


def levelled_words() -> set[str]:
    """Return the words that have a model-labelled level, in the worker's normalised spelling."""
    return set(_forms(own_labels.word_levels("vi")))


def word_zipfs(lists: Lists, counts: Counter[str]) -> dict[str, float]:
    """Return the Zipf frequency of each word that occurs in our text, and of each dialect word and loan."""
    total, dictionary = counts.total(), lists.dictionary()
    attested = {word for word, count in counts.items() if word in dictionary or count >= 10}
    zipfs = {}
    for word in attested | lists.dialect | lists.borrowed:
        ours = frequencies.zipf((counts[word] + 0.2) / total)
        listed = frequencies.zipf(lists.word_shares[word]) if word in lists.word_shares else ours - 0.5
        zipfs[word] = LIST_WEIGHT * listed + (1 - LIST_WEIGHT) * ours
    return {word: value for word, value in zipfs.items() if word[0].isalpha()}


def syllable_zipfs(lists: Lists, words: Mapping[str, float], childrens: Counter[str]) -> dict[str, float]:
    """Return each syllable's Zipf frequency: four parts children's texts, one part all writing, one part subtitles."""
    written: dict[str, float] = {}
    for word in frequencies.ranked(words):
        for syllable in re.split("[ -]", word):
            written[syllable] = written.get(syllable, 0) + 10 ** words[word]
    total, for_children = sum(written.values()), childrens.total()
    return {
        syllable: frequencies.zipf(
            (4 * childrens[syllable] / for_children + amount / total + lists.syllable_shares.get(syllable, 0)) / 6
        )
        for syllable, amount in written.items()
        if syllable.isalpha()
    }


def origins(lists: Lists, words: Collection[str]) -> dict[str, Collection[str]]:
    """Return the Sino-Vietnamese, borrowed and dialect words.

    Many Sino-Vietnamese readings are native words too. So a reading is judged by the share of its compounds
    that consist of readings alone. About half is enough for it to count in an unlisted compound, and it needs nearly
    all to count as a word by itself.
    """
    compounds = [word.split(" ") for word in words if " " in word]
    in_all = Counter(part for parts in compounds for part in parts)
    in_readings = Counter(part for parts in compounds if lists.sino_syllables.issuperset(parts) for part in parts)
    trust = {part: in_readings[part] / count for part, count in in_all.items()}
    sino = {" ".join(parts) for parts in compounds if min(trust[part] for part in parts) >= 0.48}
    sino |= {part for part, count in in_readings.items() if count >= 5 and trust[part] >= 0.8}
    return {"s": (sino | lists.sino_words) - lists.borrowed, "b": lists.borrowed, "d": lists.dialect}


def _own_list(name: str) -> list[str]:
    return [word.strip() for line in tables.packaged_lines(name) for word in line.split(",") if word.strip()]


def _forms(phrases: Iterable[str]) -> list[str]:
    sentences = worker.sentences("vi", list(phrases), "--variant", "form")
    return [" ".join(sentence["variants"]["form"]["form"] or ()) for sentence in sentences]


def _shares(phrases: list[str], amounts: list[float]) -> dict[str, float]:
    shares: dict[str, float] = {}
    total = sum(amounts)
    for form, amount in zip(_forms(phrases), amounts, strict=True):
        shares[form] = shares.get(form, 0) + amount / total
    return shares
