"""Exports a Hugging Face BERT, with its tokenizer, as part of a bundle."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from readlevel_train.bundle import Part
from readlevel_train.errors import InputError
from readlevel_train.models.bert.fused import ACTIVATIONS, Precision, Writer
from readlevel_train.worker import Json

TOKENIZER_PARTS = {"model": "WordPiece", "normalizer": "BertNormalizer", "pre_tokenizer": "BertPreTokenizer"}


@dataclass(frozen=True)
class Exported:
    name: str
    graph: Json
    """The entry under the manifest's "graphs"."""
    tokenizer: str
    """The file that a member's input names as its "tokenizer"."""
    files: dict[str, bytes]

    def member(self, variant: str) -> Part:
        """Return the model as the only one of a manifest's "members"."""
        member = {"graph": self.name, "input": {"variant": variant, "tokenizer": self.tokenizer}}
        return Part({"members": [member], "decoding": {}}, {self.name: self.graph}, self.files)


def check(config: Any, tokenizer: Any) -> None:
    """Refuse a model that the worker could not serve. Call it before long training."""
    name = config.name_or_path
    if config.model_type != "bert":
        raise InputError(f'{name} is a "{config.model_type}" model; give one whose model_type is "bert"')
    for setting, supported in (("hidden_act", [*ACTIVATIONS]), ("position_embedding_type", ["absolute"])):
        if (value := getattr(config, setting, supported[0])) not in supported:
            raise InputError(f'{name} has {setting} "{value}"; give a model with {" or ".join(supported)}')
    if config.is_decoder:
        raise InputError(f"{name} is a decoder; give an encoder")
    parts = json.loads(_tokenizer_file(tokenizer)) if hasattr(tokenizer, "backend_tokenizer") else {}
    for part, kind in TOKENIZER_PARTS.items():
        if (found := (parts.get(part) or {}).get("type")) != kind:
            raise InputError(f"the tokenizer of {name} has the {part} {found}; give a model that uses {kind}")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{name} has no tokenizer; save it beside the model with tokenizer.save_pretrained()")
    if len(tokenizer) > config.vocab_size:
        raise InputError(
            f"the tokenizer of {name} has {len(tokenizer)} tokens and the model {config.vocab_size}; "
            "save the tokenizer that the model was trained with"
        )


def classifier(
    model: Any, tokenizer: Any, name: str, *, order: Sequence[int] = (), offset: float = 0, int8: bool = False
) -> Exported:
    """Export a BertForSequenceClassification. The names of the files start with `name`.

    With several labels the graph writes their probabilities; `order` gives each level's label, lowest first, where
    they are not in that order. With one label it writes the model's score plus `offset`.
    """
    outputs, rows = model.classifier.out_features, list(order) or slice(None)
    weight, bias, pooler = model.classifier.weight[rows], model.classifier.bias[rows], model.bert.pooler.dense

    def write(graph: Writer) -> str:
        pooled = graph.node("Tanh", graph.dense(graph.first_token(model.bert), pooler.weight, pooler.bias))
        if outputs == 1:
            return graph.dense(pooled, weight, bias + offset)
        return graph.node("Softmax", graph.dense(pooled, weight, bias))

    return _export(write, outputs, model.config, tokenizer, name, int8)


def mean_pooled(model: Any, tokenizer: Any, name: str, *, int8: bool = False) -> Exported:
    """Export a BertModel as a sentence encoder: the mean of its last states, not normalised."""
    outputs = model.config.hidden_size
    return _export(lambda graph: graph.mean_token(model), outputs, model.config, tokenizer, name, int8)


def _export(
    write: Callable[[Writer], str], outputs: int, config: Any, tokenizer: Any, name: str, int8: bool
) -> Exported:
    def serialised(precision: Precision) -> bytes:
        graph = Writer(precision)
        return bytes(graph.finish(write(graph), outputs).SerializeToString())

    check(config, tokenizer)
    cpu, cuda, words = f"{name}.onnx", f"{name}.fp16.onnx", f"{name}.tokenizer.json"
    window = min(config.max_position_embeddings, tokenizer.model_max_length)
    return Exported(
        name=name,
        graph={"file": cpu, "cuda": cuda, "columns": 1, "outputs": outputs, "window": window, "framed": True},
        tokenizer=words,
        files={
            cpu: serialised("int8" if int8 else "float32"),
            cuda: serialised("float16"),
            words: _tokenizer_file(tokenizer),
        },
    )


def _tokenizer_file(tokenizer: Any) -> bytes:
    return str(tokenizer.backend_tokenizer.to_str()).encode()
