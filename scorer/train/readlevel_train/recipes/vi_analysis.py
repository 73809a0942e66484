"""Rebuilds vi-analysis: the Vietnamese tagger and lexicons."""

import argparse
from collections.abc import Sequence
from itertools import compress

import numpy as np

from readlevel_train import bundle, cards
from readlevel_train.arrays import Floats
from readlevel_train.data import alignment, frequencies, segmented_sentences, splits, tables, treebank, vietnamese_words
from readlevel_train.data.ngrams import LONGEST_NGRAM, Corpus, Ids, ngrams_of
from readlevel_train.data.vietnamese_words import Lists
from readlevel_train.data.vocabulary import UNKNOWN, Vocabulary
from readlevel_train.models.tagger.fitting import Settings, Tagger
from readlevel_train.models.tagger.network import Column
from readlevel_train.recipes import analysis_bundle, options

SETTINGS = Settings(epochs=30, batch_tokens=400, dropout=0.25)
HELD_OUT = 250
"""How many sentences at the end of the dev split the bundle never learns from. `make verify` reads the same."""
FOLDS = 5
"""The segmented sentences are split into so many folds by compound, and one is held out for measuring."""
SYLLABLES = 7000
PURPOSE = "Vietnamese words, tags and dependency heads"

FINE_BY_XPOS = {("NOUN", "NC"): "Nc", ("NOUN", "NU"): "Nu", ("NOUN", "NB"): "FW"}
FINE_BY_UPOS = {
    **{"NOUN": "Nn", "PROPN": "Nr", "NUM": "Nq", "DET": "Nq", "VERB": "Vv", "AUX": "Vv", "ADJ": "Aa", "PRON": "Pp"},
    **{"ADV": "R", "ADP": "Cm", "CCONJ": "Cp", "SCONJ": "Cs", "PART": "M", "INTJ": "E", "X": "ID"},
}

add_arguments = options.add_data_and_out


def tag_of(word: treebank.Word) -> alignment.Tag:
    """Return the paper's tag, or the broader one that the worker narrows by the word."""
    return word.upos, FINE_BY_XPOS.get((word.upos, word.xpos.upper())) or FINE_BY_UPOS.get(word.upos, word.upos)


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    folder = args.data / "vi"
    train, dev = (treebank.read(folder / f"ud-vtb-{split}.conllu.xz") for split in ("train", "dev"))
    lists = Lists.read(folder / "lists")
    corpus, childrens = vietnamese_words.read_corpus(folder)
    dictionary = lists.dictionary() | lists.dialect | lists.borrowed
    counts, alone = corpus.segment(dictionary)
    levelled = vietnamese_words.levelled_words()
    known_words = dictionary & (counts.keys() | levelled)
    segmented = segmented_sentences.read(tables.LABELS / "vi" / "segmented-sentences.tsv.xz")
    held = splits.folds([each.compound for each in segmented], FOLDS, seed=0) == 0
    words = vietnamese_words.word_zipfs(lists, counts)
    syllables = vietnamese_words.syllable_zipfs(lists, words, childrens)
    origins = vietnamese_words.origins(lists, words)
    files = {frequencies.WORDS: frequencies.file(words, origins), "syllables.tsv.gz": frequencies.file(syllables)}
    forms = form_column(corpus, np.where(alone, corpus.ids, 0))

    def train_on(trees: Sequence[treebank.Tree], sentences: Sequence[segmented_sentences.Sentence]) -> Tagger:
        aligned = alignment.align("vi", trees, tag_of) + segmented_sentences.examples(sentences)
        return Tagger([forms, *other_columns(corpus, lists, known_words, aligned)], aligned, SETTINGS)

    trial = analysis_bundle.build("vi", PURPOSE, train_on(train, list(compress(segmented, ~held))), files)
    on_dev = analysis_bundle.measure(trial, dev)
    with trial.provisional() as model_dir:
        on_compounds = segmented_sentences.score(list(compress(segmented, held)), model_dir)
    tagger = train_on(train + dev[:-HELD_OUT], segmented)
    analysis = analysis_bundle.build("vi", PURPOSE, tagger, files)
    facts = {
        "multiply_adds": round(tagger.multiply_adds(), -3),
        "dev": on_dev,
        "dev_sentences": len(dev),
        "held": analysis_bundle.measure(analysis, dev[-HELD_OUT:]),
        "held_sentences": HELD_OUT,
        "compounds": on_compounds,
        "segmented": len(segmented),
        "corpus_millions": np.count_nonzero(corpus.ids) / 1e6,
        "words": len(words),
        "syllables": len(syllables),
        "origins": {letter: len(words.keys() & set(some)) for letter, some in origins.items()},
        "easy_listed": len(lists.easy_syllables),
        "easy_shared": len(lists.easy_syllables.intersection(frequencies.ranked(syllables)[:1000])),
    }
    analysis.write(args.out, cards.fill(analysis.name, **facts))


def form_column(corpus: Corpus, alone: Ids) -> Column:
    """Describe a syllable by its contexts as a word by itself, by all its contexts, and by its counts."""
    vocabulary = Vocabulary(corpus.forms.entries[:SYLLABLES])
    rows = len(vocabulary)
    anywhere, alone = (np.where(ids < rows, ids, UNKNOWN) for ids in (corpus.ids, alone))
    seen, seen_alone = (np.bincount(ids, minlength=rows) + 1 for ids in (anywhere, alone))
    counted = np.column_stack([np.log10(seen) - 2, np.log10(seen_alone) - 2, 2 * seen_alone / seen - 1])
    counted[: UNKNOWN + 1] = 0
    known = np.hstack([corpus.vectors(alone, rows, 1, 32), corpus.vectors(anywhere, rows, 1, 13), counted])
    return Column("form", vocabulary, known.astype(np.float32), word_dropout=0.25)


def other_columns(
    corpus: Corpus, lists: Lists, known_words: set[str], aligned: Sequence[alignment.Example]
) -> list[Column]:
    """Return the shape, and a column for each length of word, whose vocabulary is a dictionary of those words."""
    words = known_words | set(corpus.collocations(least=8, most=20_000))
    words |= {each.form for example in aligned for each in example.words}
    columns = [
        Column.blank("shape", Vocabulary.of(value for example in aligned for value in example.columns["shape"]), 6)
    ]
    for size, name in zip(range(2, LONGEST_NGRAM + 1), ("pair", "triple", "quad"), strict=True):
        ngrams = ngrams_of(words, size)
        found = corpus.find(ngrams, size)
        known = wordhood_features(corpus, lists, ngrams, found)
        if size == 2:
            known = np.hstack([known, corpus.vectors(found, len(ngrams), size, 18)])
        columns.append(Column(name, ngrams, known, word_dropout=0.4))
    return columns


def wordhood_features(corpus: Corpus, lists: Lists, ngrams: Vocabulary, found: Ids) -> Floats:
    """Return the features that tell whether each n-gram is a word."""
    seen, syllables = np.bincount(found, minlength=len(ngrams)) + 0.5, np.bincount(corpus.ids)
    rows = [[0.0] * 6] * (UNKNOWN + 1)
    for ngram, count in zip(ngrams.entries, seen[UNKNOWN + 1 :], strict=True):
        parts = syllables[corpus.forms.ids(ngram.split(" "))] + 1
        listed = lists.word_shares.get(ngram, 0)
        # The list counts an n-gram only where it was a word, and we count it everywhere.
        as_word = np.log10(listed * len(corpus.ids) / count).clip(-2, 1) if listed else 0
        together = np.log10(count * len(corpus.ids) / parts[0] / parts[-1]) / 2
        rows.append(
            [ngram in lists.headwords, listed > 0, as_word, np.log10(count) / 2, together, 2 * count / parts.min()]
        )
    return np.array(rows, np.float32).clip(-3, 3)
