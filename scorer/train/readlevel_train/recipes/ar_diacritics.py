"""Rebuilds the ar-diacritics bundle."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from readlevel_train import bundle, cards, export, quantize, worker
from readlevel_train.bundle import Bundle, Part
from readlevel_train.data import arabic_labels, letter_labels, marked_prose, vocalised_text
from readlevel_train.data.diacritic_errors import bare, error_rates, wrong_words
from readlevel_train.models.diacritizer import fitting
from readlevel_train.models.diacritizer.examples import Examples
from readlevel_train.models.diacritizer.fitting import Settings
from readlevel_train.models.diacritizer.network import Network, Shape
from readlevel_train.recipes import options
from readlevel_train.worker import Json

log = logging.getLogger(__name__)

NAME = "ar-diacritics"
GRAPH = {
    "file": "marks.onnx",
    "columns": len(letter_labels.COLUMNS),
    "outputs": letter_labels.CLASSES,
    "per_token": True,
    "window": 512,
}
SHAPE = Shape(
    small_embedding=8, large_embedding=48, letters=96, words=192, hidden=256, dilations=(1, 2, 4, 1), decoders=(3, 1)
)
BATCH_WORDS, RATE = 2048, 0.004
PARAGRAPHS = {"Fadel validation (Classical)": "fadel-validation", "WikiNews 2014 (modern)": "wikinews-2014"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_data_and_out(parser)
    parser.add_argument("--steps", type=options.positive(int), default=20_000, help="2,400 are about one epoch")
    parser.add_argument("--seed", type=int, default=0)


def run(args: argparse.Namespace) -> None:
    bundle.check_destination(args.out)
    measured = [line for lines in _childrens_sets(args.data).values() for line in lines]
    examples = Examples.of(vocalised_text.sources(args.data, measured))
    log.info("read %d words and signs", examples.words.sum())
    network = fitting.fit(examples, Settings(SHAPE, args.steps, BATCH_WORDS, RATE), args.seed)
    fitting.log_tuning_errors(network, examples)
    diacritizer = build(network, examples)
    diacritizer.write(args.out)  # Keeps the trained model if measuring it fails.
    with diacritizer.provisional() as model_dir:
        diacritizer.write(args.out, card(args.data, model_dir))


def build(network: Network, examples: Examples) -> Bundle:
    graph = export.to_onnx(network, len(letter_labels.COLUMNS), per_token=True)
    graph = export.pack_weights(quantize.products(graph, fitting.sample(examples)))
    vocabularies = zip(letter_labels.COLUMNS, examples.vocabularies, strict=True)
    files = {f"{column}.txt.gz": each.file() for column, each in vocabularies}
    content = Part(graphs={"marks": GRAPH}, files={"marks.onnx": graph.SerializeToString(), **files})
    return Bundle(NAME, "ar", "Restores Arabic vowel marks", content)


def card(data: Path, models: Path | None) -> str:
    """Measure the diacritizer in a model folder, and return its card."""
    words = [f"| {title} | {_word_figures(gold, models)} |" for title, gold in _childrens_sets(data).items()]
    paragraphs = [
        f"| {title} | {_figures(vocalised_text.read_lines(data / f'ar/diacritics/{name}.txt.xz'), models)} |"
        for title, name in PARAGRAPHS.items()
    ]
    own = [line for line in arabic_labels.vowelled_sentences() if not arabic_labels.is_held_out(line)]
    prose = sum(not arabic_labels.is_held_out(line) for line in marked_prose.read(data))
    return cards.fill(NAME, words="\n".join(words), paragraphs="\n".join(paragraphs), sentences=len(own), prose=prose)


def _childrens_sets(data: Path) -> dict[str, list[str]]:
    return {
        "Wild2Max, children's books": vocalised_text.wild2max(data, ["Children"]),
        "Primer sentences, model-written": arabic_labels.vowelled_sentences("check-vowelled.txt.xz"),
    }


def _word_figures(gold: Sequence[str], models: Path | None) -> str:
    verdicts = []
    for line, result in zip(gold, _score([bare(line) for line in gold], models), strict=True):
        text, doubtful = "", set()
        for sentence in result["sentences"]:
            doubtful |= {len(text) + word["start"] for word in sentence.get("doubtful", ())}
            text += sentence["diacritized"] + " "
        verdicts += [(is_wrong, start in doubtful) for start, is_wrong in wrong_words(line, text)]
    wrong, doubted = np.array(verdicts).T
    margin = 1.96 * wrong.std() / np.sqrt(len(wrong))
    return (
        f"{len(wrong):,} | {wrong.mean():.1%} ± {100 * margin:.1f} | {doubted.mean():.1%} | "
        f"{doubted[wrong].mean():.0%} | {wrong[~doubted].mean():.1%}"
    )


def _figures(gold: Sequence[str], models: Path | None) -> str:
    restored = _score([bare(line) for line in gold], models)
    texts = (" ".join(sentence["diacritized"] for sentence in result["sentences"]) for result in restored)
    rates = error_rates(gold, texts)
    ours = np.array([result["formulas"]["osman"] for result in restored])
    theirs = np.array([result["formulas"]["osman"] for result in _score(gold, models)])
    return (
        f"{len(gold):,} | {rates.with_endings:.2%} | {rates.without_endings:.2%} | "
        f"{spearmanr(ours, theirs).statistic:.3f} | {np.abs(ours - theirs).mean():.2f} | {(ours - theirs).mean():+.2f}"
    )


def _score(paragraphs: Sequence[str], models: Path | None) -> list[Json]:
    fields = {"language": "ar", "include": ["diacritics", "formulas"], "skip": "none", "offsets": "codepoint"}
    return list(
        worker.checked(worker.score(({"id": "paragraph", "text": text, **fields} for text in paragraphs), models))
    )
