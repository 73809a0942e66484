"""The tagger: embeddings, a convolution and a bidirectional LSTM."""

import copy
from dataclasses import dataclass

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from readlevel_train import export
from readlevel_train.arrays import Floats
from readlevel_train.data.vocabulary import PADDING, Vocabulary

SPANS = 7
VECTOR = 24
LOCAL = 96
LSTM_WIDTH = 64


@dataclass(frozen=True)
class Column:
    """A column of the "unit" variant, as the network reads it."""

    name: str
    vocabulary: Vocabulary
    initial: Floats
    """Each id's vector from unlabelled text and dictionaries. Training learns an offset for the ids that it sees."""
    word_dropout: float = 0
    """How often training leaves the learned offset out, so that the network copes with ids that it never saw."""

    @classmethod
    def blank(cls, name: str, vocabulary: Vocabulary, width: int, word_dropout: float = 0) -> "Column":
        return cls(name, vocabulary, np.zeros((len(vocabulary), width), np.float32), word_dropout)


class Table(nn.Module):
    initial: Tensor

    def __init__(self, column: Column) -> None:
        super().__init__()
        self.register_buffer("initial", torch.from_numpy(column.initial))
        self.word_dropout = column.word_dropout
        self.learned = nn.Embedding(len(self.initial), self.initial.shape[1], padding_idx=PADDING, sparse=True)
        nn.init.zeros_(self.learned.weight)

    def forward(self, ids: Tensor) -> Tensor:
        kept = ids * (torch.rand(ids.shape, device=ids.device) >= self.word_dropout)
        learned: Tensor = self.learned(kept)
        return self.initial[ids] + learned

    def fixed(self) -> nn.Module:
        table: nn.Module = nn.Embedding.from_pretrained(self.initial + self.learned.weight.detach())
        return table


class Network(nn.Module):
    """Gives each token a score for continuing a word, a score for each tag, and the outputs that score heads.

    Training batches hold sentences of one length. Only the exported graph copes with padding.
    """

    def __init__(self, columns: list[Column], tags: int, dropout: float) -> None:
        super().__init__()
        self.tables = nn.ModuleList(Table(column) for column in columns)
        self.local = nn.Linear(3 * sum(column.initial.shape[1] for column in columns), LOCAL)
        self.lstm = nn.LSTM(LOCAL, LSTM_WIDTH, batch_first=True, bidirectional=True)
        self.output = nn.Linear(LOCAL + 2 * LSTM_WIDTH, 1 + tags + 1 + 2 * SPANS + 2 * VECTOR)
        self.dropout = nn.Dropout(dropout)

    def forward(self, ids: Tensor) -> Tensor:
        embedded = torch.cat([table(ids[:, :, number]) for number, table in enumerate(self.tables)], -1)
        embedded = functional.dropout(embedded, self.dropout.p / 2, self.training)
        padded = functional.pad(embedded, (0, 0, 1, 1))
        local = self.dropout(self.local(torch.cat([padded[:, :-2], embedded, padded[:, 2:]], -1)).relu())
        output: Tensor = self.output(torch.cat([local, self.dropout(self.lstm(local)[0])], -1))
        return output

    def graph(self) -> onnx.ModelProto:
        """Return the network as a graph whose output does not depend on padding."""
        fixed = copy.deepcopy(self)
        fixed.tables = nn.ModuleList(table.fixed() for table in self.tables if isinstance(table, Table))
        model = export.to_onnx(fixed, len(self.tables), per_token=True)
        # Padding's row in each table is zero, so only the LSTM has to be told where a sentence ends.
        model.graph.initializer.append(numpy_helper.from_array(np.array([1]), "token_axis"))
        counting = [
            helper.make_node("ReduceMax", ["ids"], ["highest_id"], axes=[2], keepdims=0),
            helper.make_node("Sign", ["highest_id"], ["is_token"]),
            helper.make_node("ReduceSum", ["is_token", "token_axis"], ["lengths"], keepdims=0),
        ]
        for node in reversed(counting):
            model.graph.node.insert(0, node)
        next(node for node in model.graph.node if node.op_type == "LSTM").input[4] = "lengths"
        return export.pack_weights(model)
