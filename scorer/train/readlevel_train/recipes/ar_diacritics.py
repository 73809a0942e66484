"""Rebuilds the ar-diacritics bundle."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from readlevel_train import bundle, cards, export, worker
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import letter_labels, vocalised_text
from readlevel_train.data.diacritic_errors import bare, error_rates
from readlevel_train.data.vocabulary import Vocabulary
from readlevel_train.models.diacritizer import fitting
from readlevel_train.models.diacritizer.network import Network
from readlevel_train.recipes import options
from readlevel_train.worker import Json

NAME = "ar-diacritics"
GRAPH = {
    "file": "marks.onnx",
    "columns": len(letter_labels.COLUMNS),
    "outputs": letter_labels.CLASSES,
    "per_token": True,
    "window": 512,
}
REPORTED = {"Fadel validation (Classical)": "fadel-validation", "WikiNews 2014 (modern)": "wikinews-2014"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_data_and_out(parser)
    parser.add_argument(
        "--epochs", type=options.positive(float), default=6, help="each takes about five minutes on one core"
    )
    parser.add_argument("--seed", type=int, default=0)


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    sources = vocalised_text.sources(args.data)
    examples = fitting.Examples.of(sources)
    network = fitting.fit(examples, [source.name for source in sources], args.epochs, args.seed)
    diacritizer = build(network, examples.vocabularies)
    diacritizer.write(args.out)  # Keeps the trained model if measuring it fails.
    rows = []
    with diacritizer.provisional() as model_dir:
        for title, name in REPORTED.items():
            gold = vocalised_text.read_lines(args.data / f"ar/diacritics/{name}.txt.xz")
            rows.append(f"| {title} | {_figures(gold, model_dir)} |")
    diacritizer.write(args.out, cards.fill(NAME, rows="\n".join(rows)))


def build(network: Network, vocabularies: Sequence[Vocabulary]) -> Bundle:
    graph = export.pack_weights(export.to_onnx(network, len(letter_labels.COLUMNS), per_token=True))
    files = {f"{column}.txt.gz": each.file() for column, each in zip(letter_labels.COLUMNS, vocabularies, strict=True)}
    content = Part(graphs={"marks": GRAPH}, files={"marks.onnx": graph.SerializeToString(), **files})
    return Bundle(NAME, "ar", "Restores Arabic vowel marks", content)


def _figures(gold: Sequence[str], models: Path) -> str:
    restored = _score([bare(line) for line in gold], models)
    texts = (" ".join(sentence["diacritized"] for sentence in result["sentences"]) for result in restored)
    rates = error_rates(gold, texts)
    ours = np.array([result["formulas"]["osman"] for result in restored])
    theirs = np.array([result["formulas"]["osman"] for result in _score(gold, models)])
    return (
        f"{len(gold):,} | {rates.with_endings:.2%} | {rates.without_endings:.2%} | "
        f"{spearmanr(ours, theirs).statistic:.3f} | {np.abs(ours - theirs).mean():.2f} | {(ours - theirs).mean():+.2f}"
    )


def _score(paragraphs: Sequence[str], models: Path) -> list[Json]:
    include = ["diacritics", "formulas"]
    documents = ({"id": "paragraph", "language": "ar", "text": text, "include": include} for text in paragraphs)
    return list(worker.checked(worker.score(documents, models)))
