"""The `fit` command: trains an Arabic sentence model on BAREC files and writes it as a bundle."""

import argparse
import dataclasses
import functools
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from readlevel_train import cards, training
from readlevel_train.bundle import Part
from readlevel_train.calibration import Calibration
from readlevel_train.data import barec, samer
from readlevel_train.data.barec import LEVELS, Sentence
from readlevel_train.errors import InputError
from readlevel_train.models import losses
from readlevel_train.models.sentence import barec_bundle, graph, lemmas, small
from readlevel_train.models.sentence.model import Examples, Model
from readlevel_train.recipes import options

FOLDS = 5
"""Without --dev, one of this many parts of the documents is held out. It is also the number of folds in which
the cut points are cross-validated."""
FEWEST_HELD_OUT = 20

Builder = Callable[[Examples, int], Model]
"""Makes an untrained model from its training examples and its number of outputs."""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--train", type=Path, nargs="+", required=True, metavar="CSV", help="sentences in BAREC's layout")
    add("--dev", type=Path, metavar="CSV", help="sentences for cut points and figures (default: a fifth of --train)")
    options.add_destination(parser)
    add("--model", default="small", help="small (default), graph, or a BERT's Hugging Face name or folder")
    add("--variant", type=str.lower, choices=barec.VARIANTS, help="default: word for a BERT, else morph")
    add("--loss", type=str.lower, choices=list(losses.LOSSES), default="ce", help="default: ce")
    add("--lemma-counts", type=Path, metavar="CSV", help="each lemma's counts by level, in other text than --train")
    add("--samer", type=Path, metavar="TSV", help="for graph: your copy of the SAMER lexicon")
    add("--metadata-edges", action="store_true", help="for graph: link training sentences to Text_Class and Domain")
    add("--epochs", type=options.positive(int), help="default: 10 for small, else 6")
    add("--rate", type=options.positive(float), help="the highest learning rate (default: 5e-5 for a BERT, else 0.003)")
    add("--seed", type=int, default=0, help="default: 0")


def run(args: argparse.Namespace) -> None:
    name = options.bundle_name(args.out)
    learned, held_out = _split(args)
    published = lemmas.read_counts(args.lemma_counts) if args.lemma_counts else {}
    variant, build = _choose(args, published)
    seen = lemmas.count((each["text"] for each in Examples.of(learned, "lex").columns), barec.levels(learned))
    if lemmas.includes(lemmas.merged(published), seen):
        raise InputError(
            f"{args.lemma_counts} counts the sentences of --train, so it would leak their levels; leave it out"
        )
    examples = Examples.of(learned, variant)
    model = fit(examples, build, args.loss, args.seed, epochs=args.epochs, rate=args.rate)
    source = options.model_name(args.model)
    purpose = f"BAREC levels from the {source} model on {variant}, with the {args.loss} loss"
    uncalibrated = barec_bundle.build(name, purpose, model.export("sentence"), lemmas.merged(seen, published))
    log.info("fitting cut points on %d held-out sentences", len(held_out))
    calibration = Calibration(uncalibrated, held_out, LEVELS)
    measured = calibration.cross_validate(FOLDS, args.seed)
    card = cards.fill(
        "fit",
        name=name,
        model=source,
        variant=variant,
        loss=args.loss,
        schedule=model.schedule,
        seed=args.seed,
        sentences=len(learned),
        files=", ".join(f"`{path.name}`" for path in filter(None, [*args.train, args.lemma_counts, args.samer])),
        held_out=f"`{args.dev.name}`" if args.dev else "a fifth of those files' documents",
        figures=measured.markdown(),
    )
    (calibration.bundle | Part({"default": args.default})).write(args.out, card)
    log.info("wrote %s; on held-out sentences: %s", args.out, measured.sentences())


def fit(
    examples: Examples, build: Builder, loss: str, seed: int, epochs: int | None = None, rate: float | None = None
) -> Model:
    """Return a model trained on gold levels. `epochs` and `rate` replace its own."""
    torch.manual_seed(seed)
    model = build(examples, losses.outputs(losses.LOSSES[loss], LEVELS))
    usual = model.schedule
    model.schedule = dataclasses.replace(usual, epochs=epochs or usual.epochs, rate=rate or usual.rate)
    targets = losses.one_hot(barec.levels(examples.sentences), LEVELS)
    training.train_rows(model.module, model.training_rows(examples), targets, losses.LOSSES[loss], model.schedule, seed)
    return model


def _choose(args: argparse.Namespace, published: lemmas.Counts) -> tuple[str, Builder]:
    """Return the variant and the model's builder."""
    if args.model == "graph":
        lexicon = samer.read_samer(args.samer) if args.samer else None
        build = functools.partial(graph.build, published=published, samer=lexicon, metadata=args.metadata_edges)
        return args.variant or graph.VARIANT, build
    if args.samer or args.metadata_edges:
        raise InputError("--samer and --metadata-edges are for the graph model; add --model graph or leave them out")
    if args.model == "small":
        variant = args.variant or "morph"
        counts = published if variant == "morph" else lemmas.merged(published)
        return variant, lambda examples, outputs: small.build(examples, outputs, counts)
    from readlevel_train.models.sentence.encoder import EncoderModel  # Transformers takes seconds to import.

    return args.variant or "word", lambda examples, outputs: EncoderModel(args.model, examples.variant, outputs)


def _split(args: argparse.Namespace) -> tuple[list[Sentence], list[Sentence]]:
    """Return the sentences to learn from and those held out, which share no document."""
    sentences = [sentence for path in args.train for sentence in barec.read_sentences(path)]
    if args.dev:
        held_out = barec.read_sentences(args.dev)
    else:
        folds = barec.folds(sentences, FOLDS, args.seed)
        held_out = [sentence for sentence, fold in zip(sentences, folds, strict=True) if fold == 0]
    documents = _documents(held_out)
    learned = [sentence for sentence in sentences if sentence.document not in documents]
    if len(held_out) < FEWEST_HELD_OUT or len(documents) < 2:
        raise InputError(
            f"{args.dev or args.train[0]} leaves {len(held_out)} sentences in {len(documents)} documents to fit cut "
            f"points on; give --dev with at least {FEWEST_HELD_OUT} sentences in 2 documents"
        )
    if not learned:
        raise InputError(f"every document of --train is also in {args.dev}; give files that share none")
    if args.dev and len(learned) < len(sentences):
        log.warning("%d sentences of --train are left out: their documents are in --dev", len(sentences) - len(learned))
    return learned, held_out


def _documents(sentences: Sequence[Sentence]) -> set[str]:
    return {sentence.document for sentence in sentences}
