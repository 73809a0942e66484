"""Puts a language's built-in model on a publisher's own scale. It fits only a few numbers, so 40 documents will do."""

import copy
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from readlevel_train import bundle, worker
from readlevel_train.arrays import Floats, Ints
from readlevel_train.bundle import Bundle, Part
from readlevel_train.errors import InputError
from readlevel_train.models import head
from readlevel_train.worker import Json

SENTENCE = "score.p75"
"""Sentences are scaled so that a document's level is about that of this sentence of it."""
LEXICON = "own-lexicon.tsv.gz"
SENTENCE_ERROR = 1.5
"""About how far the built-in model's sentence levels are off, on its own scale."""


class OwnScale:
    def __init__(self, base: Bundle, messages: Sequence[Json]) -> None:
        """`base` has the publisher's scale."""
        self._base, self._levels = base, len(base.content.levels["scale"]["labels"])
        self._built_in = _built_in(base.language)
        self._summaries = head.Summaries.of(self._built_in, messages)

    def fit(self, levels: Ints, chosen: np.ndarray) -> Bundle:
        """Return a bundle that is fitted on the chosen documents. It keeps the built-in model's `grade`."""
        summaries, levels, content = self._summaries[chosen], levels[chosen], copy.deepcopy(self._built_in.content)
        slope, intercept = _same_spread(summaries.columns([SENTENCE])[:, 0], levels)
        ridge = head.Design(summaries, [(head.STEADY, 1)]).ridge(summaries, levels.astype(float), penalty=3)
        stretch, shift = _same_spread(ridge.sums(summaries), levels)
        weights = {name: stretch * weight for name, weight in ridge.weights.items()}
        level = head.Linear(shift + stretch * ridge.intercept, weights)

        def own(score: float) -> int:
            return int(np.clip(round(slope * score + intercept), 1, self._levels))

        built_in = content.levels["head"]
        inputs = list(dict.fromkeys([*built_in["inputs"], *weights]))
        grade = _rescaled(built_in["grade"], built_in["inputs"], inputs, slope, intercept)
        grade["ceilings"] = [own(each) for each in grade["ceilings"]]
        fitted = {
            "inputs": inputs,
            "level": _rescaled(level.json(inputs), inputs, inputs, slope, intercept),
            "grade": grade,
        }

        member, lexicon = content.levels["members"][0], content.levels["lexicon"]
        graph = content.graphs[member["graph"]]
        content.files[graph["file"]] = _scored(content.files[graph["file"]], graph["outputs"], member, slope, intercept)
        graph["outputs"] = 1 + member.get("embedding", 0)
        rows = (line.split("\t") for line in content.files[lexicon["file"]].decode().splitlines())
        content.files[LEXICON] = bundle.lines(f"{word}\t{own(int(level))}" for word, level in rows)
        changed = {
            "default": False,
            "head": fitted,
            "decoding": {"cuts": np.arange(1.5, self._levels).tolist(), "spread": round(SENTENCE_ERROR * slope, 3)},
            "lexicon": lexicon | {"file": LEXICON, "unknown": own(lexicon["unknown"]), "name": 1},
        }
        return self._base | content | Part(changed) | self._base.content


def _built_in(language: str) -> Bundle:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "bundle")
        worker.copy_default_bundle(language, folder)
        manifest = bundle.read_manifest(folder)
        if "grade" not in manifest["levels"].get("head", {}) or len(manifest["levels"]["members"]) > 1:
            raise InputError(f"{manifest['name']} cannot be put on another scale; unset READLEVEL_MODEL_DIR")
        files = {name: bundle.read_file(folder, name) for name in manifest["files"]}
    return Bundle(manifest["name"], language, "", Part(manifest["levels"], manifest["graphs"], files))


def _same_spread(given: Floats, levels: Ints) -> tuple[float, float]:
    """Return the slope and the intercept that give some numbers the levels' mean and spread."""
    slope = float(levels.std() / max(given.std(), 0.05))
    return slope, float(levels.mean() - slope * given.mean())


def _rescaled(function: Json, old: Sequence[str], new: Sequence[str], slope: float, intercept: float) -> Json:
    """Return a function of a head over the inputs `new`, for sentence scores that have gone through a line."""
    weights = dict(zip(old, function["weights"], strict=True))
    scores = {name: weight / slope for name, weight in weights.items() if name.startswith("score.")}
    changed = {
        "intercept": round(function["intercept"] - intercept * sum(scores.values()), 6),
        "weights": [round((weights | scores).get(name, 0), 6) for name in new],
    }
    others = [name for name in ("gate", "short") if name in function]
    return function | changed | {name: _rescaled(function[name], old, new, slope, intercept) for name in others}


def _scored(graph: bytes, outputs: int, member: Json, slope: float, intercept: float) -> bytes:
    """Return a graph that writes a line through its expected level in place of its probabilities."""
    model, embedding = onnx.load_from_string(graph), member.get("embedding", 0)
    levels, matrix = outputs - embedding, np.zeros((outputs, 1 + embedding), np.float32)
    matrix[:levels, 0], matrix[levels:, 1:] = slope * np.arange(1, levels + 1) + intercept, np.eye(embedding)
    for node in model.graph.node:
        node.output[:] = ["unscaled" if name == "output" else name for name in node.output]
    model.graph.initializer.append(numpy_helper.from_array(matrix, "own_scale"))
    model.graph.node.append(helper.make_node("MatMul", ["unscaled", "own_scale"], ["output"]))
    model.graph.output[0].CopyFrom(
        helper.make_tensor_value_info("output", onnx.TensorProto.FLOAT, ["batch", 1 + embedding])
    )
    return bytes(model.SerializeToString())
