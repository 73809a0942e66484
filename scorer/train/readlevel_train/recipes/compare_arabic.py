"""The `compare-arabic` command: trains the variants, losses, ensembles and graph model, and compares them."""

import argparse
import functools
import logging
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from readlevel_train import cards, worker
from readlevel_train.arrays import Ints
from readlevel_train.calibration import Calibration, HeldOut, column
from readlevel_train.data import barec, tables
from readlevel_train.data.barec import LEVELS, Sentence
from readlevel_train.models import losses
from readlevel_train.models.sentence import barec_bundle, graph, lemmas, small
from readlevel_train.models.sentence.model import Examples
from readlevel_train.recipes import ensemble, fit

PARTS, MEASURED_PARTS, CALIBRATING_PARTS = 20, 6, 3
"""The documents are cut into parts: some to measure on, some for cut points, and the rest to learn from."""

HEADER = ["System", "QWK", "Accuracy", "Within one", "Distance", "QWK, cuts", "Document QWK", "Published"]
UNCUT = "-uncut"
"""Ends the name of a bundle without cut points, which decodes as the papers do."""
EXAMPLE = "Shared task's example"
PUBLISHED = {
    "word-ce": "accuracy 53.6, distance 1.18",
    "graph-metadata": "78.5, 50.0, 67.2, 1.3; documents 75.6",
    "graph-and-d3tok": "78.5, 41.4, 65.9, 1.4; documents 76.9",
}
"""From section 6.2 of the BAREC paper and table 1 of the graph paper."""

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the data folder, with ar/barec")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")


def run(args: argparse.Namespace) -> None:
    labelled = barec.Labelled.read(args.data)
    published = lemmas.read_counts(args.data / "ar/barec/lemma-level-counts.csv.xz")
    example = tables.read_rows(args.data / "ar/barec/dev-example-predictions.csv", ["Sentence ID", "Prediction"])
    predicted = {row["Sentence ID"]: row.integer("Prediction", 1, LEVELS) for row in example}
    parts = np.where(labelled.reported, barec.folds(labelled.sentences, PARTS, args.seed), PARTS)
    measured = HeldOut(list(compress(labelled.sentences, parts < MEASURED_PARTS)))
    learning = parts >= MEASURED_PARTS + CALIBRATING_PARTS
    calibrating = ~learning & (parts >= MEASURED_PARTS)
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for system, examples, build, loss in _systems(labelled.sentences, published):
            model = fit.fit(examples.where(learning.tolist()), build, loss, args.seed)
            uncalibrated = barec_bundle.build(system, "", model.export("sentence"), lemmas.merged(published))
            Calibration(uncalibrated, examples.where(calibrating.tolist()).sentences, LEVELS).bundle.write(
                folder / system
            )
            replace(uncalibrated, name=system + UNCUT).write(folder / (system + UNCUT))
            rows.append(_measure(folder / system, measured))
        by_loss = [f"morph-{loss}" for loss in losses.LOSSES]
        ensembles = [(method, by_loss, method) for method in ensemble.METHODS]
        for system, members, method in [*ensembles, ("graph-and-d3tok", ["graph-metadata", "d3tok-ce"], "fusion")]:
            for suffix in ("", UNCUT) if method == "fusion" else (UNCUT,):
                ensemble.join(
                    [folder / f"{member}{suffix}" for member in members], folder / f"{system}{suffix}", method
                )
            rows.append(_measure(folder / system, measured))
    given = np.array([predicted[sentence.id] for sentence in measured.sentences])
    hardest = [given[measured.owners == document].max() for document in range(len(measured.messages))]
    rows.append(_row(EXAMPLE, measured, given, hardest))
    print(
        f"Learned from {learning.sum():,} sentences, with cut points from {calibrating.sum():,}; measured on "
        f"{len(measured.sentences):,} in {len(measured.messages)} documents.\n\n{cards.table(HEADER, rows)}"
    )


def _systems(
    sentences: Sequence[Sentence], published: lemmas.Counts
) -> Iterator[tuple[str, Examples, fit.Builder, str]]:
    """Yield each single model's name, examples, builder and loss."""
    for variant in barec.VARIANTS:
        examples = Examples.of(sentences, variant)
        build = functools.partial(small.build, published=published if variant == "morph" else lemmas.merged(published))
        for loss in losses.LOSSES if variant == "morph" else ["ce"]:
            yield f"{variant}-{loss}", examples, build, loss
        if variant == graph.VARIANT:
            yield "graph", examples, functools.partial(graph.build, published=published), "ce"
            yield "graph-metadata", examples, functools.partial(graph.build, published=published, metadata=True), "ce"


def _measure(folder: Path, measured: HeldOut) -> list[str]:
    """Score the documents with a system's bundle without cut points, and with the one that has them, if any."""

    def score(path: Path) -> list[worker.Json]:
        fields = {"language": "ar", "model": path.name, "aggregate": "max"}
        return list(worker.checked(worker.score((message | fields for message in measured.messages), path)))

    results = score(folder.with_name(folder.name + UNCUT))
    with_cuts = column(score(folder), "level") if folder.exists() else None
    row = _row(folder.name, measured, column(results, "level"), [result["level"] for result in results], with_cuts)
    log.info(" | ".join(row))
    return row


def _row(system: str, measured: HeldOut, given: Ints, documents: list[int], with_cuts: Ints | None = None) -> list[str]:
    found = worker.evaluate(measured.gold, given)
    return [
        system,
        *(f"{100 * share:.1f}" for share in (found.qwk, found.accuracy, found.within_one)),
        f"{found.distance:.2f}",
        "" if with_cuts is None else f"{100 * worker.evaluate(measured.gold, with_cuts).qwk:.1f}",
        f"{100 * worker.evaluate(measured.document_gold, documents).qwk:.1f}",
        PUBLISHED.get(system, ""),
    ]
