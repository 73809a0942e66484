"""Rebuilds a language's bundle for reasons and suggestions: where its traits begin, and its easier words."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from readlevel_train import bundle, cards, worker
from readlevel_train.data import barec, easier_words, tables
from readlevel_train.errors import InputError
from readlevel_train.recipes import options

LANGUAGES = {
    "ar": ("Arabic", 19, "BAREC's train split (CAMeL Lab, CC BY-SA 4.0), labelled by Arabic educators"),
    "vi": ("Vietnamese", 12, "children's texts, news, law and Wikipedia, model-labelled by the teacher of vi-grade"),
    "en": ("English", 13, "stories, readers, news and Wikipedia, model-labelled by the teacher of en-grade"),
}
SAMPLE = 20_000
ONSET_QUANTILES = {"ar": 0.1, "vi": 0.5, "en": 0.5}
"""In BAREC a sentence's hardest trait sets its level, so a trait's easiest sentences show where it begins. The grades
of the other two blend all that a sentence has, and there the middle one does."""
FEWEST_SENTENCES = 40
LEAST_COUNTS = {
    "long_sentence": (5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 25, 30, 40),
    "many_clauses": (3, 4, 5),
}
"""The steps of the traits that have a count. A sentence below the first lacks the trait."""


add_arguments = options.add_data_and_out


def run(args: argparse.Namespace) -> None:
    name = options.bundle_name(args.out)
    language = name.removesuffix("-explain")
    if language not in LANGUAGES:
        raise InputError(f"{args.out} names no language; call the folder ar-explain, vi-explain or en-explain")
    language_name, levels, source = LANGUAGES[language]
    senses = easier_words.read(language)
    labelled = list(dict(_labelled_sentences(language, args.data)).items())
    sample = random.Random(0).sample(labelled, min(SAMPLE, len(labelled)))
    onsets = list(_onsets(language, sample))
    files = {
        "easier-words.tsv.gz": bundle.lines("\t".join(sense) for sense in senses),
        "onsets.tsv": bundle.lines([f"levels\t{levels}", *(f"{c}\t{n}\t{level:.1f}" for c, n, level, _ in onsets)]),
    }
    card = cards.fill(
        "explain",
        name=name,
        language=language_name,
        source=source,
        share=1 - ONSET_QUANTILES[language],
        sentences=len(sample),
        headwords=len({sense[:2] for sense in senses if sense.easier}),
        synonyms=sum(len(sense.easier.split("|")) for sense in senses if sense.easier),
        cued=sum(bool(sense.when) for sense in senses),
        onsets=cards.table(["Trait", "From a count of", "Begins at level", "Sentences"], onsets),
    )
    purpose = f"{language_name} reasons and easier words"
    bundle.Bundle(name, language, purpose, bundle.Part(files=files)).write(args.out, card)


def _labelled_sentences(language: str, data: Path) -> Iterator[tuple[str, float]]:
    if language == "ar":
        yield from ((each.text, each.level) for each in barec.read_sentences(data / "ar/barec/train-part.csv.xz"))
        return
    for _, passage in tables.read_records(data / language / "teacher-labels.jsonl.xz"):
        yield from ((sentence["text"], max(1.0, sentence["grade"])) for sentence in passage["sentences"])


def _onsets(language: str, labelled: list[tuple[str, float]]) -> Iterator[tuple[str, int, float, int]]:
    """Yield each trait's code, least count, onset and number of sentences. An onset never falls as a count rises."""
    levels: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
    analysed = worker.sentences(language, [text for text, _ in labelled], "--variant", "traits")
    for (_, level), sentence in zip(labelled, analysed, strict=True):
        traits = sentence["variants"]["traits"]
        for code, count in set(zip(traits["code"], traits["count"], strict=True)):
            if steps := [least for least in LEAST_COUNTS.get(code, (0,)) if int(count) >= least]:
                levels[code, steps[-1]].append(level)
    highest: defaultdict[str, float] = defaultdict(float)
    for (code, least), found in sorted(levels.items()):
        if len(found) >= FEWEST_SENTENCES:
            highest[code] = max(highest[code], round(float(np.quantile(found, ONSET_QUANTILES[language])), 1))
            yield code, least, highest[code], len(found)
