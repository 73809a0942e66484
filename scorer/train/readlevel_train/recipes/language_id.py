"""Rebuilds language-id, which tells a text's language and some kinds of garbled text."""

import argparse
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import wordfreq

from readlevel_train import bundle, cards
from readlevel_train.data import misspellings, tables
from readlevel_train.models import identifier
from readlevel_train.recipes import options
from readlevel_train.worker import Json

log = logging.getLogger(__name__)
SEED = 1
OTHER_LATIN = ("fr", "es", "pt", "it", "ro", "de", "nl", "sv", "pl", "cs", "fi", "hu", "tr", "id", "fil")
CHILDREN = ("mcguffey-1", "mcguffey-2", "mcguffey-3", "gutenberg-55", "gutenberg-2591")
"""School readers, The Wizard of Oz and Grimms' tales."""

Frequencies = Mapping[str, float]


@dataclass(frozen=True)
class Label:
    """A language, written in one way."""

    language: str
    frequencies: Frequencies
    fitted_words: int
    """How many of its commonest words the model is fitted on."""
    rarity: float = 0
    """The base-10 logarithm of the odds against a text being written in this way."""
    fault: str = ""
    """Why such a text cannot be levelled: "unmarked", or the encoding that it should have been read in."""


add_arguments = options.add_data_and_out


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    arabic = arabic_frequencies(args.data)
    scripts = {"Arabic": arabic_labels(arabic), "Latin": latin_labels(args.data, arabic)}
    files = {
        "labels.tsv": bundle.lines(
            f"{script}\t{label.language}\t{label.rarity}\t{label.fault}"
            for script, labels in scripts.items()
            for label in labels
        )
    }
    fitted = 0
    for script, labels in scripts.items():
        vocabulary = sorted({word for label in labels for word in commonest(label.frequencies, label.fitted_words)})
        log.info("fitting %d words in the %s script", len(vocabulary), script)
        files[f"{script}.bin.gz"] = identifier.fit(vocabulary, [label.frequencies for label in labels], SEED)
        fitted += len(vocabulary)
    built = bundle.Bundle("language-id", "mul", "The language of a text and of each sentence", bundle.Part(files=files))
    built.write(args.out, cards.fill(built.name, words=fitted, others=", ".join(OTHER_LATIN)))


def arabic_labels(arabic: Frequencies) -> list[Label]:
    persian = listed("fa")
    return [
        Label("ar", arabic, 70_000),
        Label("ar", respelled(arabic, misspellings.persian_keyboard), 20_000, rarity=2.5),
        Label("fa", persian, 40_000),
        Label("fa", respelled(persian, misspellings.arabic_keyboard), 20_000, rarity=1),
        Label("ur", listed("ur"), 25_000),
        Label("und", respelled(persian, misspellings.rare_letter), 10_000, rarity=1),
    ]


def latin_labels(data: Path, arabic: Frequencies) -> list[Label]:
    passages = records(data / "en/teacher-labels.jsonl.xz", "source", CHILDREN)
    children = counted(sentence["text"] for passage in passages for sentence in passage["sentences"])
    documents = records(data / "vi/bands.jsonl.xz", "band", ("easy", "medium"))
    # wordfreq's Vietnamese has much that is English or typed without marks, so it counts for little.
    vietnamese = mixed((0.97, counted(each["text"][:2000] for each in documents)), (0.03, listed("vi")))
    unmarked = mixed(
        (0.7, respelled(vietnamese, misspellings.ascii_only)),
        (0.2, respelled(vietnamese, misspellings.without_marks)),
        (0.1, respelled(vietnamese, misspellings.without_tones)),
    )
    english = listed("en", "large")
    return [
        Label("en", mixed((0.6, english), (0.4, children)), 60_000),
        Label("en", mixed((0.5, decodable(english)), (0.5, children)), 0, rarity=0.5),
        Label("vi", vietnamese, 9_000),
        Label("vi", unmarked, 4_000, rarity=3, fault="unmarked"),
        Label("vi", respelled(vietnamese, misspellings.tcvn3), 4_000, rarity=2, fault="TCVN3"),
        Label("vi", respelled(vietnamese, misspellings.vni), 4_000, rarity=2, fault="VNI"),
        Label("vi", respelled(vietnamese, misspellings.windows_1258), 4_000, rarity=2, fault="Windows-1258"),
        Label("ar", respelled(arabic, misspellings.windows_1256), 5_000, rarity=2, fault="Windows-1256"),
        Label("ar", respelled(arabic, misspellings.iso_8859_6), 3_000, rarity=3, fault="ISO-8859-6"),
        *(Label(code, listed(code), 10_000) for code in OTHER_LATIN),
    ]


def decodable(english: Frequencies) -> Frequencies:
    """Return the words of a first phonics reader, which draws evenly on the common ones of one short vowel."""
    words = [word for word in commonest(english, 12_000) if re.fullmatch("[^aeiou][aeiou][^aeiouhrwy]", word)]
    return dict.fromkeys(words, 1 / len(words))


def arabic_frequencies(data: Path) -> Frequencies:
    stories = (record["text"] for _, record in tables.read_records(data / "ar/text/generated-stories.jsonl.xz"))
    lessons = (record["text"] for _, record in tables.read_records(data / "ar/school-books.jsonl.xz"))
    return mixed((0.6, listed("ar")), (0.25, counted(stories)), (0.15, counted(lessons)))


def records(path: Path, key: str, values: tuple[str, ...]) -> list[Json]:
    return [record for _, record in tables.read_records(path) if record[key] in values]


def listed(language: str, size: str = "small") -> Frequencies:
    return respelled(wordfreq.get_frequency_dict(language, size), str)


def counted(texts: Iterable[str]) -> Frequencies:
    counts = Counter(word for text in texts for word in text.split())
    total = counts.total()
    return respelled({word: count / total for word, count in counts.items()}, str)


def respelled(frequencies: Frequencies, spell: Callable[[str], str]) -> Frequencies:
    """Return the frequencies of the words that the model reads once each entry is respelled."""
    result: dict[str, float] = defaultdict(float)
    for entry, frequency in frequencies.items():
        for word in identifier.words(spell(entry)):
            result[word] += frequency
    return result


def mixed(*parts: tuple[float, Frequencies]) -> Frequencies:
    result: dict[str, float] = defaultdict(float)
    for share, frequencies in parts:
        for word, frequency in frequencies.items():
            result[word] += share * frequency
    return result


def commonest(frequencies: Frequencies, count: int) -> list[str]:
    return sorted(frequencies, key=lambda word: (-frequencies[word], word))[:count]
