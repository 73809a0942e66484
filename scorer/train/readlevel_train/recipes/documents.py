"""Trains a level bundle on a publisher's own labelled documents, on the publisher's own scale."""

import argparse
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from readlevel_train import cards, worker
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import labelled_documents, tables, texts
from readlevel_train.data.labels import Labels
from readlevel_train.errors import InputError
from readlevel_train.models.document import choices, embeddings, lexicon, sentences
from readlevel_train.models.document.bag import FORMS, Bag
from readlevel_train.models.document.choices import TERMS, WindowClassifier
from readlevel_train.models.document.classifiers import CLASSIFIERS
from readlevel_train.models.document.regression import Regression
from readlevel_train.models.own_scale import OwnScale
from readlevel_train.recipes import options
from readlevel_train.worker import Json

log = logging.getLogger(__name__)

ENCODERS = {
    "vi": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "en": "sentence-transformers/all-MiniLM-L6-v2",
}
LISTS = [f"{name}.txt" for name in ("easy-words", "easy-syllables", "sino-words", "borrowed-words", "dialect-words")]
FOLDS, FEWEST = 5, 5
EXCERPTS = 80, 25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "documents", type=Path, help="a CSV or JSON Lines file with text and level, or a folder of .txt"
    )
    parser.add_argument("--language", required=True, help="ar, vi or en")
    options.add_destination(parser)
    parser.add_argument("--levels", metavar="A,B,C", help="the levels' names, easiest first; numbers need none")
    parser.add_argument(
        "--classifier", choices=["head", "ridge", *CLASSIFIERS], help="default: head for ar, and else ridge"
    )
    parser.add_argument(
        "--features", choices=["statistical", "semantic", "joint"], default="statistical", help="default: %(default)s"
    )
    parser.add_argument(
        "--encoder", metavar="MODEL", help="a Hugging Face name or folder, for semantic and joint features"
    )
    parser.add_argument("--lists", type=Path, metavar="DIR", help=f"your own word lists: {', '.join(LISTS)}")
    parser.add_argument(
        "--window", type=int, default=250, metavar="WORDS", help="read at a time (default: %(default)s)"
    )


def run(args: argparse.Namespace) -> None:
    name, documents, lists = options.bundle_name(args.out), labelled_documents.read(args.documents), _lists(args.lists)
    names, levels = labelled_documents.scale(documents, args.levels.split(",") if args.levels else ())
    labels = Labels.of(len(names), levels, labelled_documents.groups(documents))
    args.classifier = args.classifier or ("head" if args.language == "ar" else "ridge")
    _check(args, labels)
    encoder = (
        None
        if args.features == "statistical"
        else embeddings.Encoder(args.encoder or ENCODERS.get(args.language, ENCODERS["vi"]))
    )
    purpose = f"Levels {names[0]} to {names[-1]}, from {len(documents)} documents"
    base = Bundle(
        name, args.language, purpose, Part({"scale": {"name": name, "labels": names}, "trimmed": True}, files=lists)
    )
    log.info("reading %d documents at the levels %s", len(documents), names)
    messages = [
        {"id": each.where[-80:], "language": args.language, "model": name, "text": each.text} for each in documents
    ]
    if args.classifier == "head":
        scale = OwnScale(base, messages)
        fit, words = (lambda known: scale.fit(levels, known.weights > 0)), Part()
    else:
        fit, words = _classifier(args, messages, base, labels, encoder)
    log.info("cross-validating")
    given = choices.cross_validate(((held, fit(labels.without(held))) for held in labels.folds(FOLDS)), messages)
    final = fit(labels) | words | Part({"default": args.default})
    method = "It is the built-in bundle of that language, with a head fitted to put its scores on this scale."
    if args.classifier != "head":
        own_lists = ", ".join(lists) or "the language's own"
        row = [args.classifier, args.features, encoder.name if encoder else "none", own_lists, f"{args.window} words"]
        method = cards.table(["Classifier", "Features", "Encoder", "Word lists", "Window"], [row])
    figures = {
        **vars(args),
        "name": name,
        "count": len(documents),
        "method": method,
        "agreement": f"{worker.evaluate(levels, given)}, macro-F1 {f1_score(levels, given, average='macro'):.3f}",
        "commonest": labels.shares().max(),
        "confusion": cards.confusion(names, levels, given),
    }
    final.write(args.out, cards.fill("documents", **figures))
    print(f"Wrote {args.out}. Cross-validated: {figures['agreement']}.")
    if (given == levels).mean() <= labels.shares().max():
        log.warning(
            "the model is right no more often than the commonest level would be; check the labels or add documents"
        )
    if unseen := [name for name, share in zip(names, labels.shares(), strict=True) if not share]:
        log.warning("no document has the levels %s; sentences, words and short texts may still be given them", unseen)


def _classifier(
    args: argparse.Namespace, messages: Sequence[Json], base: Bundle, labels: Labels, encoder: embeddings.Encoder | None
) -> tuple[Callable[[Labels], Bundle], Part]:
    """Return what trains a sentence model and a classifier on some of the labels, and the word levels."""
    read = _read(args, messages, base)
    windows, features = read.windows[args.window], [] if args.features == "semantic" else read.features()
    bag = Bag.of(read, labels.groups, TERMS)
    vectors = np.zeros((len(bag.terms[FORMS]), 0), dtype=np.float32)
    model: WindowClassifier | Regression
    if args.classifier == "ridge":
        if encoder:
            vectors = embeddings.principal_components(encoder.embed(bag.terms[FORMS]), 128)
        model = choices.ridge(read, windows, labels, features, bag, vectors)
    else:
        embedding = embeddings.embedding(encoder, read.sentences) if encoder else None
        model = WindowClassifier(args.classifier, read, windows, features, embedding)

    def fit(known: Labels) -> Bundle:
        return base | sentences.fit(read, known, bag.terms[FORMS], vectors) | model.fit(known)

    return fit, lexicon.fit(read, labels, args.language).part


def _check(args: argparse.Namespace, labels: Labels) -> None:
    if args.window < 20:
        raise InputError(f"a --window of {args.window} words is too short to measure; give 20 or more")
    if args.classifier == "head" and (args.lists or args.features != "statistical"):
        raise InputError("the classifier head reads the built-in model's outputs; leave out --features and --lists")
    if args.encoder and args.features == "statistical":
        raise InputError("statistical features use no --encoder; add --features joint")
    counts = sorted(len(set(labels.groups[labels.levels == level])) for level in set(labels.levels))
    if counts[-2] < FEWEST:
        raise InputError(
            f"{args.documents} is too small to learn from; give two levels or more at least {FEWEST} documents each, "
            "of different groups and not copies of one another"
        )


def _lists(folder: Path | None) -> dict[str, bytes]:
    if folder is None:
        return {}
    paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    if unknown := [path.name for path in paths if path.name not in LISTS] or not paths:
        raise InputError(f"{folder} holds {unknown if paths else 'nothing'}; name each list one of {', '.join(LISTS)}")
    return {path.name: tables.read_text(path).encode() for path in paths}


def _read(args: argparse.Namespace, messages: Sequence[Json], base: Bundle) -> texts.Texts:
    """Read the documents through a bundle that has the word lists, so that the features are the served ones."""
    excerpts = [size for size in EXCERPTS if size < args.window and args.classifier == "ridge"]
    with (base | sentences.blank()).provisional() as model_dir:
        return texts.read((messages, [args.window, *excerpts]), model_dir=model_dir)
