"""Exports a Hugging Face BERT, with its tokenizer, as part of a bundle."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from readlevel_train.bundle import Part
from readlevel_train.errors import InputError
from readlevel_train.models.bert.cpu import Float32Encoder, Int8Encoder
from readlevel_train.models.bert.cuda import PackedEncoder
from readlevel_train.models.bert.encoder import ACTIVATIONS, Encoder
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

    def write(graph: Encoder) -> str:
        pooled = graph.node("Tanh", graph.dense(graph.first_token(), pooler.weight, pooler.bias))
        if outputs == 1:
            return graph.dense(pooled, weight, bias + offset)
        return graph.node("Softmax", graph.dense(pooled, weight, bias))

    return _export(write, outputs, model.bert, tokenizer, name, int8)


def mean_pooled(model: Any, tokenizer: Any, name: str, *, int8: bool = False) -> Exported:
    """Export a BertModel as a sentence encoder: the mean of its last states, not normalised."""
    return _export(Encoder.mean_token, model.config.hidden_size, model, tokenizer, name, int8)


def _export(
    write: Callable[[Encoder], str], outputs: int, bert: Any, tokenizer: Any, name: str, int8: bool
) -> Exported:
    def serialised(graph: Encoder) -> bytes:
        return bytes(graph.finish(write(graph), outputs).SerializeToString())

    check(bert.config, tokenizer)
    cpu, cuda, words = f"{name}.onnx", f"{name}.fp16.onnx", f"{name}.tokenizer.json"
    window = min(bert.config.max_position_embeddings, tokenizer.model_max_length)
    shape = {"columns": 1, "outputs": outputs, "window": window, "framed": True, "packed": True}
    return Exported(
        name=name,
        graph={"file": cpu, "cuda": cuda} | shape,
        tokenizer=words,
        files={
            cpu: serialised(Int8Encoder(bert) if int8 else Float32Encoder(bert)),
            cuda: serialised(PackedEncoder(bert)),
            words: _tokenizer_file(tokenizer),
        },
    )


def _tokenizer_file(tokenizer: Any) -> bytes:
    return str(tokenizer.backend_tokenizer.to_str()).encode()
