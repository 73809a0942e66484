"""Calls the `readlevel` binary, which owns normalisation, tokens, features, decoding, aggregation and metrics."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from readlevel_train.errors import InputError

Json = dict[str, Any]

SENTENCES_PER_MESSAGE = 200


def binary() -> str:
    """Return the binary that READLEVEL_BINARY names, or else the one on PATH."""
    found = shutil.which(os.environ.get("READLEVEL_BINARY", "readlevel"))
    if found is None:
        raise InputError("the readlevel binary is not on PATH; run `make build` and set READLEVEL_BINARY=bin/readlevel")
    return found


def features(documents: Iterable[Json], *flags: str, model_dir: Path | None = None) -> Iterator[Json]:
    """Yield what `readlevel features` writes for each document message. A refused one has an "error"."""
    return _run(["features", *flags], documents, model_dir)


def score(documents: Iterable[Json], model_dir: Path | None = None) -> Iterator[Json]:
    """Yield the result of each document message. A refused one has an "error"."""
    return _run(["score", "--json"], documents, model_dir)


def checked(answers: Iterable[Json]) -> Iterator[Json]:
    """Yield the answers of `features` or `score`, and raise an error at the first refused document."""
    for answer in answers:
        if "error" in answer:
            raise InputError(f"readlevel refused {answer['id']}: {answer['error']['message']}")
        yield answer


def in_messages(texts: Sequence[str]) -> Iterator[Json]:
    """Yield document messages that hold the texts as sentences."""
    for start in range(0, len(texts), SENTENCES_PER_MESSAGE):
        end = start + SENTENCES_PER_MESSAGE
        yield {"id": f"the sentences from number {start + 1}", "sentences": texts[start:end]}


def sentences(language: str, texts: Sequence[str], *flags: str, model_dir: Path | None = None) -> Iterator[Json]:
    """Yield what `readlevel features` writes for each text, taken as one sentence."""
    documents = (message | {"language": language} for message in in_messages(texts))
    for answer in checked(features(documents, *flags, model_dir=model_dir)):
        yield from answer["sentences"]


@dataclass(frozen=True)
class Agreement:
    """The metrics of `readlevel eval`."""

    count: int
    qwk: float
    accuracy: float
    within_one: float
    distance: float
    levels: list[Json]
    """For each gold level that occurs: its "level", "count" and mean "signed_error"."""

    def __str__(self) -> str:
        return (
            f"QWK {self.qwk:.3f}, accuracy {self.accuracy:.3f}, "
            f"within one {self.within_one:.3f}, distance {self.distance:.2f}"
        )


def evaluate(gold: ArrayLike, given: ArrayLike) -> Agreement:
    """Compare levels with `readlevel eval`. They may come from several bundles, such as one for each fold."""
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "gold.csv"), Path(folder, "given.csv")
        for path, levels in zip(paths, (gold, given), strict=True):
            rows = (f"{number},-,{level}\n" for number, level in enumerate(np.ravel(levels)))
            path.write_text("id,text,level\n" + "".join(rows), encoding="utf-8")
        command = [binary(), "eval", "--json", str(paths[0]), "--predictions", str(paths[1])]
        process = subprocess.run(command, capture_output=True, encoding="utf-8")
    if process.returncode:
        raise InputError(f"`readlevel eval` failed: {process.stderr.strip()}")
    metrics = json.loads(process.stdout)["documents"]
    return Agreement(*(metrics[field.name] for field in fields(Agreement)))


def copy_default_bundle(language: str, folder: Path) -> None:
    """Write the files of the bundle that levels a language into a new folder."""
    command = [binary(), "models", "--copy", language, "--to", str(folder)]
    if (process := subprocess.run(command, capture_output=True, encoding="utf-8")).returncode:
        raise InputError(process.stderr.strip().removeprefix("readlevel: "))


def _run(arguments: list[str], documents: Iterable[Json], model_dir: Path | None) -> Iterator[Json]:
    environment = os.environ | ({"READLEVEL_MODEL_DIR": str(model_dir)} if model_dir else {})
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+", encoding="utf-8") as stderr:
        path = Path(folder, "documents.jsonl")
        with path.open("w", encoding="utf-8") as file:
            unanswered = sum(bool(file.write(json.dumps(each, ensure_ascii=False) + "\n")) for each in documents)
        if not unanswered:
            return
        command = [binary(), *arguments, str(path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, env=environment) as process:
            for line in process.stdout or ():
                unanswered -= 1
                yield json.loads(line)
        if unanswered:
            stderr.seek(0)
            raise InputError(f"`readlevel {arguments[0]}` failed: {stderr.read().strip()}")
