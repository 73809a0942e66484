"""What the trainer needs of a sentence model, and the models that read a variant through vocabularies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import onnx
import torch
from torch import Tensor, nn

from readlevel_train import export, training
from readlevel_train.bundle import Part
from readlevel_train.data import barec
from readlevel_train.data.barec import Columns, Sentence
from readlevel_train.data.vocabulary import UNKNOWN, Vocabulary

WINDOW = 128


@dataclass(frozen=True)
class Examples:
    """Labelled sentences in one variant."""

    variant: str
    sentences: list[Sentence]
    columns: list[Columns]

    @classmethod
    def of(cls, sentences: Sequence[Sentence], variant: str) -> "Examples":
        return cls(variant, list(sentences), barec.columns([sentence.text for sentence in sentences], variant))

    def where(self, chosen: Iterable[bool]) -> "Examples":
        kept = [index for index, keep in enumerate(chosen) if keep]
        return Examples(self.variant, [self.sentences[i] for i in kept], [self.columns[i] for i in kept])


class Served(nn.Module):
    """A module as it is exported: logits become probabilities, and a single score is left as it is."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, ids: Tensor) -> Tensor:
        output: Tensor = self.module(ids).float()
        return output if output.shape[-1] == 1 else output.softmax(-1)


class Model(Protocol):
    module: nn.Module
    schedule: training.Schedule

    def rows(self, columns: Sequence[Columns]) -> list[Tensor]:
        """Return the rows that the worker will give the graph."""

    def training_rows(self, examples: Examples) -> list[Tensor]:
        """Return the rows of the examples that the model was built on."""

    def export(self, name: str) -> Part:
        """Return the model as the only one of a manifest's "members"."""


@dataclass
class VocabularyModel:
    """A module whose ids come from a vocabulary for each column of a variant."""

    module: nn.Module
    schedule: training.Schedule
    variant: str
    vocabularies: list[tuple[str, Vocabulary]]
    outputs: int

    def rows(self, columns: Sequence[Columns]) -> list[Tensor]:
        return [
            torch.tensor(
                [vocabulary.ids(sentence[column][:WINDOW]) or [UNKNOWN] for column, vocabulary in self.vocabularies],
                dtype=torch.int32,
            ).T
            for sentence in columns
        ]

    def training_rows(self, examples: Examples) -> list[Tensor]:
        return self.rows(examples.columns)

    def export(self, name: str) -> Part:
        graph = export.pack_weights(export.to_onnx(Served(self.module), len(self.vocabularies)))
        return member(name, graph, self.variant, self.vocabularies, self.outputs)


def member(
    name: str, graph: onnx.ModelProto, variant: str, vocabularies: Sequence[tuple[str, Vocabulary]], outputs: int
) -> Part:
    """Return a graph that reads a variant through vocabularies, as the only one of a manifest's "members"."""
    files, listed = {f"{name}.onnx": graph.SerializeToString()}, []
    for number, (column, vocabulary) in enumerate(vocabularies):
        file = f"{name}.{number}-{column}.txt.gz"
        files[file] = vocabulary.file()
        listed.append({"column": column, "file": file})
    entry = {"file": f"{name}.onnx", "columns": len(vocabularies), "outputs": outputs, "window": WINDOW}
    members = [{"graph": name, "input": {"variant": variant, "vocabularies": listed}}]
    return Part({"members": members, "decoding": {}}, {name: entry}, files)
