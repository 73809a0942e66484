"""Rebuilds en-analysis: the English tagger, lexicon and lemmas."""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from transformers.utils.hub import cached_file

from readlevel_train import bundle, cards
from readlevel_train.data import alignment, frequencies, treebank
from readlevel_train.data.alignment import Example
from readlevel_train.data.vocabulary import Vocabulary
from readlevel_train.models.tagger.fitting import Settings, Tagger
from readlevel_train.models.tagger.network import Column
from readlevel_train.recipes import analysis_bundle, options

SETTINGS = Settings(epochs=10, batch_tokens=1000, dropout=0.15)
RANKED_BY = "google-bert/bert-base-uncased"
"""Its vocabulary lists whole words by their frequency in Wikipedia and books."""
TREEBANK_WEIGHT = 0.3

FINE_BY_UPOS = {"PROPN": "NNP", "PRON": "PRP", "DET": "DT", "NUM": "CD", "AUX": "AUX", "ADP": "IN", "SCONJ": "SC"} | {
    **{"CCONJ": "CC", "INTJ": "UH", "NOUN": "NN", "VERB": "VB", "ADJ": "JJ", "ADV": "RB", "PART": "RB"}
}
FINE_BY_XPOS = {
    "NOUN": {"NNS": "NNS"},
    "VERB": {tag: tag for tag in ("VBZ", "VBD", "VBG", "VBN")},
    "ADJ": {"JJR": "JJR", "JJS": "JJR"},
    "ADV": {"WRB": "WH"},
    "PRON": {"WDT": "WH", "WP": "WH", "WP$": "WH"},
    "AUX": {"MD": "MD"},
    "ADP": {"RP": "RP"},
    "PART": {"TO": "TO"},
}

add_arguments = options.add_data_and_out


def tag_of(word: treebank.Word) -> alignment.Tag:
    if word.upos not in FINE_BY_UPOS:
        return "X", "X"
    return word.upos, FINE_BY_XPOS.get(word.upos, {}).get(word.xpos, FINE_BY_UPOS[word.upos])


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    train, dev = (treebank.read(args.data / f"en/ud-ewt-{split}.conllu.xz") for split in ("train", "dev"))
    aligned = alignment.align("en", train, tag_of)
    words = word_zipfs(aligned, Path(cached_file(RANKED_BY, "vocab.txt") or "").read_text(encoding="utf-8").split("\n"))
    files = {frequencies.WORDS: frequencies.file(words), "lemmas.tsv.gz": lemmas(aligned)}
    tagger = Tagger(columns(aligned), aligned, SETTINGS)
    analysis = analysis_bundle.build("en", "English tags, lemmas and dependency heads", tagger, files)
    card = cards.fill(
        analysis.name,
        dev=analysis_bundle.measure(analysis, dev),
        dev_sentences=len(dev),
        words=len(words),
        multiply_adds=round(tagger.multiply_adds(), -3),
    )
    analysis.write(args.out, card)


def columns(aligned: Sequence[Example]) -> list[Column]:
    def column(name: str, least: int, width: int, word_dropout: float) -> Column:
        values = (value for example in aligned for value in example.columns[name])
        return Column.blank(name, Vocabulary.of(values, least), width, word_dropout)

    return [column("form", 2, 48, 0.1), column("shape", 1, 6, 0), column("ending", 4, 24, 0.1)]


def word_zipfs(aligned: Sequence[Example], pieces: Sequence[str]) -> dict[str, float]:
    """Blend the treebank's counts with the shares that Zipf's law gives the ranks of whole word pieces."""
    counts = Counter(each.form for example in aligned for each in example.words if each.tag)
    whole = (piece for piece in pieces if re.fullmatch("[a-z]{2,}", piece))
    by_rank = {word: 0.09 / (rank + 1) / (1 + rank / 10_000) for rank, word in enumerate(whole, 1)}
    total, zipfs = counts.total(), {}
    for word in by_rank.keys() | {word for word, count in counts.items() if count >= 2}:
        share = counts[word] / total
        # The pieces cannot rank a letter or a contraction, so those use the treebank's count alone.
        prior = by_rank.get(word, 0 if len(word) > 1 and "'" not in word else share)
        zipfs[word] = frequencies.zipf(TREEBANK_WEIGHT * share + (1 - TREEBANK_WEIGHT) * prior)
    return zipfs


def lemmas(aligned: Sequence[Example]) -> bytes:
    """Return the usual lemma of each form and tag in the treebank, unless it is plainly the form itself."""
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for each in (each for example in aligned for each in example.words):
        if each.tag and each.gold.lemma.isalpha() and each.form.replace("'", "").isalpha():
            seen[each.form, each.tag[0]][each.gold.lemma.lower()] += 1
    usual = {key: counts.most_common(1)[0][0] for key, counts in seen.items()}
    return bundle.lines(
        f"{form}\t{upos}\t{lemma}"
        for (form, upos), lemma in sorted(usual.items())
        if lemma != form or form.endswith(("s", "ed", "ing", "er", "est"))
    )
