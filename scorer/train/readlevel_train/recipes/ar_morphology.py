"""Rebuilds the built-in Arabic morphology. Nothing in it is random."""

import argparse
import logging
from collections.abc import Sequence

from readlevel_train import bundle, cards
from readlevel_train.models.morphology import gold, learned, measure, names, ranker
from readlevel_train.models.morphology.lattice import lattices, morphology_bundle
from readlevel_train.models.morphology.lexicon import Lexicon, frequencies, tables
from readlevel_train.models.morphology.sources import Sources
from readlevel_train.recipes import options

log = logging.getLogger(__name__)
RANKER = "ranker.bin.gz"


add_arguments = options.add_data_and_out


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    sentences = gold.read(args.data)
    fitted = [sentence for sentence in sentences if not sentence.held_out]
    log.info("compiling the lexicon")
    files = build(Lexicon(Sources.read(args.data)), fitted)
    fresh = [each for each in sentences if each.held_out and each.source == gold.VOWELLED]
    figures = measure.table(list(measure.answers([each for each in sentences if each.held_out], files)), fitted)
    vowelled = measure.against_marks(fresh, files)
    sizes = {name: files[f"{name}.tsv.gz"].count(b"\n") for name in ("lemmas", "stems")}
    words = sum(bool(word.lemma) for sentence in fitted for word in sentence.arabic_words())
    morphology_bundle(files).write(
        args.out, cards.fill("ar-morphology", figures=figures, words=words, **sizes, **vowelled)
    )
    log.info("wrote %s\n%s\n%s", args.out, figures, vowelled)


def build(lexicon: Lexicon, sentences: Sequence[gold.Sentence]) -> dict[str, bytes]:
    """Return the bundle's files.

    The lemma counts cover much of the annotated text, and the learned forms all of it, so the ranker would never see
    an unknown word. It is therefore fitted on a lexicon without the lemmas and forms that were seen once.
    """
    counts = lexicon.sources.counts
    files = {"frequencies.bin": frequencies(lexicon.sources.zipf), RANKER: ranker.unfitted()}
    listed = names.read(lexicon, files | tables(lexicon.lexemes, counts))
    spellings = {name.lexeme().stem for name in listed}
    lexemes = [each for each in lexicon.lexemes if each.origin != "name" or each.stem not in spellings]
    known = [lexeme for lexeme in lexemes if counts.get(lexeme.entry) != 1 or lexeme.origin == "command"]
    given = [name.lexeme() for name in listed]
    needed = learned.lexemes(sentences, lexicon, files | tables(lexemes + given, counts))
    known += [lexeme for lexeme, documents in needed.items() if len(documents) > 1]
    log.info("fitting the ranker")
    examples = [*sentences, *(sentence for name in listed for sentence in name.sentences())]
    files[RANKER] = ranker.fit(list(lattices(examples, files | tables(known + given, counts))))
    return files | tables([*lexemes, *given, *needed], counts)
