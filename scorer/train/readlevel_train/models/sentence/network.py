"""The small sentence network: embeddings, convolutions and pooling, at about 90,000 multiply-adds a token."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from readlevel_train.arrays import Floats
from readlevel_train.data.vocabulary import UNKNOWN
from readlevel_train.models.layers import Convolution

HEAD_WIDTH = 128
SMALL_VOCABULARY = 200
SMALL_EMBEDDING, LARGE_EMBEDDING = 8, 40


class FixedEmbedding(nn.Module):
    """An embedding that is not trained."""

    weight: Tensor

    def __init__(self, rows: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", rows)
        self.embedding_dim = rows.shape[1]

    def forward(self, ids: Tensor) -> Tensor:
        return nn.functional.embedding(ids, self.weight).float()


class Standardise(nn.Module):
    """Gives features the mean 0 and the deviation 1 that they have in a sample, and clips outliers."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, sample: Floats) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(sample.mean(axis=0)))
        self.register_buffer("deviation", torch.tensor(sample.std(axis=0) + 0.02))

    def forward(self, values: Tensor) -> Tensor:
        return ((values - self.mean) / self.deviation).clamp(-4, 4)


class Network(nn.Module):
    """Maps ids to logits, or to a score if it has one output.

    Each column is one of three things: the size of its vocabulary, to learn an embedding from scratch; a parameter, to
    learn it from those rows; or a tensor of fixed rows. `word_dropout` is how often training replaces an id of a large
    vocabulary by the unknown one. `levels` is the length of the scale. `values` is a sample of the features that
    describe a whole sentence, if the network reads any.
    """

    def __init__(
        self,
        columns: Sequence[int | Tensor],
        outputs: int,
        dropout: float,
        word_dropout: float,
        levels: int = 19,
        width: int = 96,
        layers: int = 2,
        values: Floats | None = None,
    ) -> None:
        super().__init__()
        inputs = [_input(column) for column in columns]
        self.columns, self._inputs = nn.ModuleList(inputs), inputs
        self.droppable = [isinstance(each, nn.Embedding) and len(each.weight) > SMALL_VOCABULARY for each in inputs]
        self.dropout, self.word_dropout, self.levels = dropout, word_dropout, levels
        self.token = nn.Linear(sum(each.embedding_dim for each in inputs), width)
        self.contexts = nn.ModuleList(Convolution(width, width, 3) for _ in range(layers))
        self.values = None if values is None else Standardise(values)
        self.hidden = nn.Linear(3 * width + 2 + (0 if values is None else values.shape[1]), HEAD_WIDTH)
        self.output = nn.Linear(HEAD_WIDTH, outputs)
        # The logits are a bell curve around a predicted level plus a term for each level, so near levels share data.
        self.bell = nn.Linear(HEAD_WIDTH, 2)

    def forward(self, ids: Tensor) -> Tensor:
        hidden = self.encode(ids)
        with torch.autocast(ids.device.type, enabled=False):
            return self.logits(hidden)

    def encode(self, ids: Tensor, values: Tensor | None = None) -> Tensor:
        """Return the last hidden layer, in float32."""
        present = (ids[..., :1] > 0).float()
        states = self.token(self._drop(self._embed(ids))).relu()
        mask = present.to(states.dtype)
        states = states * mask
        for context in self.contexts:
            states = states + context(states).relu() * mask
        # States are never negative, so padding does not change their maximum.
        length, total = present.sum(1).clamp(min=1), states.sum(1).float()
        pooled = torch.cat([states.amax(1).float(), total / length, (1 + total / 4).log()], -1)
        described = [] if self.values is None else [self.values(values)]
        hidden: Tensor = self.hidden(torch.cat([self._drop(pooled), length.log(), 3 / length, *described], -1))
        return hidden.relu().float()

    def logits(self, hidden: Tensor) -> Tensor:
        bell: Tensor = self.bell(hidden)
        centre, sharpness = (self.levels + 1) / 2 + (self.levels - 1) / 6 * bell[:, :1], bell[:, 1:]
        if self.output.out_features == 1:
            return centre
        levels = torch.arange(1.0, self.output.out_features + 1, device=hidden.device)
        apart = (1 + (levels - centre) ** 2).sqrt()
        logits: Tensor = self.output(hidden) - nn.functional.softplus(sharpness) * apart
        return logits

    def _embed(self, ids: Tensor) -> Tensor:
        """Return each token's embeddings side by side, those of one width together."""
        parts = []
        for width in sorted({column.embedding_dim for column in self._inputs}):
            group = [index for index, column in enumerate(self._inputs) if column.embedding_dim == width]
            if torch.onnx.is_in_onnx_export():  # One look-up in a joined table is faster than several.
                tables = [self._inputs[index].weight for index in group]
                starts = torch.tensor([0, *accumulate(int(table.shape[0]) for table in tables[:-1])], dtype=ids.dtype)
                parts.append(nn.functional.embedding(ids[..., group] + starts, torch.cat(tables)).flatten(2).float())
                continue
            for index in group:
                value = ids[..., index].long()
                parts.append(self.columns[index](self._drop_words(value) if self.droppable[index] else value))
        return torch.cat(parts, -1)

    def _drop(self, states: Tensor) -> Tensor:
        """Drop the same channels from all tokens of a sentence, so that max pooling is not biased."""
        if not self.training or not self.dropout:
            return states
        return states * nn.functional.dropout(
            torch.ones_like(states[:, :1] if states.dim() == 3 else states), self.dropout
        )

    def _drop_words(self, ids: Tensor) -> Tensor:
        if not self.training:
            return ids
        return ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.word_dropout, UNKNOWN)


def _input(column: int | Tensor) -> nn.Embedding | FixedEmbedding:
    if isinstance(column, int):
        width, spread = (SMALL_EMBEDDING, 0.3) if column <= SMALL_VOCABULARY else (LARGE_EMBEDDING, 0.03)
        column = nn.Parameter(spread * torch.randn(column, width))
    if isinstance(column, nn.Parameter):
        return nn.Embedding(len(column), column.shape[1], _weight=column.detach().clone())
    return FixedEmbedding(column)
