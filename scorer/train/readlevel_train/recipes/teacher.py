"""The `teacher` command: fine-tunes an encoder on BAREC sentences, and labels other Arabic text with it."""

import argparse
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax

from readlevel_train import training, worker
from readlevel_train.data import barec, tables
from readlevel_train.data.barec import LEVELS
from readlevel_train.data.teacher_labels import TeacherLabels
from readlevel_train.errors import InputError
from readlevel_train.models import losses
from readlevel_train.models.teacher import Teacher
from readlevel_train.recipes import options

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, default = parser.add_argument, "(default: %(default)s)"
    add("--model", required=True, help="an encoder's Hugging Face name or folder")
    add("--train", type=Path, nargs="+", required=True, metavar="CSV", help="labelled sentences in BAREC's layout")
    add("--text", type=Path, nargs="+", required=True, metavar="FILE", help="the text to label: .txt, .jsonl or .tsv")
    add("--out", type=Path, required=True, metavar="FILE", help="the labels' file, such as labels.tsv.xz")
    add("--seeds", type=int, nargs="+", default=[0], metavar="N", help="train a model for each, and average them")
    add("--epochs", type=options.positive(int), default=4, help=default)
    add("--rate", type=options.positive(float), default=2.5e-5, help=f"the highest learning rate {default}")
    add("--batch", type=options.positive(int), default=64, help=default)


def run(args: argparse.Namespace) -> None:
    if args.out.exists():
        raise InputError(f"{args.out} already exists; remove it or give --out a new file")
    args.out.parent.mkdir(parents=True, exist_ok=True)
    labelled = [sentence for path in args.train for sentence in barec.read_sentences(path)]
    source_of: dict[str, str] = {}
    for path in args.text:
        for source, text in _read(path):
            source_of.setdefault(text, source)
    inputs = {text: plain for text, plain in zip(source_of, normalised(list(source_of)), strict=True) if plain}
    if not inputs:
        raise InputError("the files of --text hold no words; give files of Arabic text")
    training_inputs = normalised([sentence.text for sentence in labelled])
    targets, schedule = (
        losses.one_hot(barec.levels(labelled), LEVELS),
        training.Schedule(args.epochs, args.rate, args.batch),
    )

    probabilities = np.zeros((len(inputs), LEVELS))
    for seed in args.seeds:
        log.info("seed %d: learning from %d sentences, then labelling %d", seed, len(labelled), len(inputs))
        torch.manual_seed(seed)
        teacher = Teacher(args.model, LEVELS)
        rows = teacher.rows(training_inputs)
        training.train_rows(teacher, rows, targets, losses.cross_entropy_and_squared_error, schedule, seed)
        logits = training.predict(teacher, teacher.rows(list(inputs.values())))
        probabilities += softmax(logits, axis=1) / len(args.seeds)
    scores = losses.expected_level(torch.from_numpy(probabilities)).numpy()
    TeacherLabels([source_of[text] for text in inputs], scores, probabilities, list(inputs)).write(args.out)
    log.info("wrote %s", args.out)


def _read(path: Path) -> Iterator[tuple[str, str]]:
    """Yield the source and the text of each sentence."""
    name, _, kind = path.name.removesuffix(".xz").rpartition(".")
    if kind.lower() == "txt":
        yield from ((name, line.strip()) for line in tables.read_text(path).splitlines() if line.strip())
    elif kind.lower() == "tsv":
        labels = TeacherLabels.read(path)
        yield from zip(labels.sources, labels.texts, strict=True)
    elif kind.lower() == "jsonl":
        documents = []
        for where, record in tables.read_records(path):
            if not isinstance(record.get("text"), str):
                raise InputError(f'{where} has no string "text"; add one or remove the line')
            documents.append({"id": where[-80:], "language": "ar", "text": record["text"]})
        for answer in worker.features(documents, "--variant", "text"):
            if "error" in answer:
                log.warning("%s is left out: %s", answer["id"], answer["error"]["message"])
            yield from ((name, sentence["text"]) for sentence in answer.get("sentences", ()))
    else:
        raise InputError(f"cannot tell what {path} holds; give a file named .txt, .jsonl or .tsv")


def normalised(texts: Sequence[str]) -> list[str]:
    """Return the `word` variant without list markers, quotation marks and a closing stop, or "" if it has no letter.

    None of these should change a level, so the teacher never sees them.
    """
    tokens = ([token for token in columns["text"] if token != '"'] for columns in barec.columns(texts, "word"))
    plain = (" ".join(each) for each in tokens)
    return [text if any(map(str.isalpha, text)) else "" for text in plain]
