"""The student network, its training and its export."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from readlevel_train import export, quantize, training
from readlevel_train.arrays import Floats, Ints
from readlevel_train.bundle import Part
from readlevel_train.data.vocabulary import PADDING, Vocabulary
from readlevel_train.models import losses
from readlevel_train.models.sentence import model
from readlevel_train.models.sentence.network import HEAD_WIDTH, FixedEmbedding, Network
from readlevel_train.models.student.corpus import LEVEL, Corpus, Inputs
from readlevel_train.models.student.training_set import Targets
from readlevel_train.worker import Json

GRAPH = "sentence"
KNOWN = "known"
"""The level column's value for a listed name, or for one of a document's known words."""
SAMPLE_BATCHES = 16
AS_KNOWN = 0.02
"""How often training shows a name or an easy word as a known one."""


@dataclass(frozen=True)
class Settings:
    schedule: training.Schedule
    dropout: float = 0.1
    word_dropout: float = 0.1
    width: int = 96
    layers: int = 2
    side_weight: float = 1.0
    muon: bool = False
    """Whether the inner matrices are trained by Muon, and not by AdamW."""


class Student(nn.Module):
    """Writes a logit for each level, a prediction for each side task, and its last hidden layer."""

    lexical: Tensor
    easy: Tensor

    def __init__(
        self,
        corpus: Corpus,
        inputs: Inputs,
        levels: int,
        tasks: int,
        settings: Settings,
        tables: Mapping[int, Tensor] | None = None,
    ) -> None:
        """`tables` gives, by its index, a column's starting rows (a parameter) or its fixed rows."""
        super().__init__()
        self.columns, self.inputs, self.levels = corpus.columns, inputs, levels
        columns = [(tables or {}).get(index, len(each)) for index, (_, each) in enumerate(corpus.columns)]
        self.network = Network(
            columns,
            levels,
            settings.dropout,
            settings.word_dropout,
            levels,
            settings.width,
            settings.layers,
            corpus.values if inputs.features else None,
        )
        self.sample: list[quantize.Feed] = []
        """Some batches of training, which give the ranges for 8-bit arithmetic."""
        self.side = nn.Linear(HEAD_WIDTH, max(tasks, 1))
        self.known, *easy = corpus.vocabulary(LEVEL).ids([KNOWN, "name", "1", "2"])
        self.register_buffer("easy", torch.tensor(easy))
        self.register_buffer("lexical", torch.tensor([name in inputs.lexical for name, _ in corpus.columns]))

    def forward(self, ids: Tensor, values: Tensor | None = None) -> Tensor:
        level = ids[..., :1]
        if self.training:
            as_known = torch.isin(level, self.easy) & (torch.rand(level.shape, device=ids.device) < AS_KNOWN)
            level = level.masked_fill(as_known, self.known)
            ids = torch.cat([level, ids[..., 1:]], -1)
        hidden = self.network.encode(ids.masked_fill((level == self.known) & self.lexical, PADDING), values)
        with torch.autocast(ids.device.type, enabled=False):
            return torch.cat([self.network.logits(hidden), self.side(hidden), hidden], -1)

    def fit(self, corpus: Corpus, targets: Targets, settings: Settings, seed: int) -> None:
        schedule, random, lengths = settings.schedule, np.random.default_rng(seed), corpus.lengths
        wanted, side = (torch.tensor(each, dtype=torch.float32) for each in (targets.levels, targets.side))
        steps: list[Ints] = []
        for _ in range(schedule.epochs):
            times = (targets.weights + random.random(len(corpus))).astype(int) * (lengths > 0)
            shown = np.repeat(np.arange(len(corpus)), times)
            steps += [shown[batch] for batch in training.batches(lengths[shown], schedule.batch, random)]

        for ids, values in map(corpus.batch, steps[:SAMPLE_BATCHES]):
            self.sample.append({"ids": ids.numpy()} | ({"values": values.numpy()} if self.inputs.features else {}))

        def loss(output: Tensor, wanted: Tensor, side: Tensor) -> Tensor:
            logits, predicted = output[:, : self.levels], output[:, self.levels :][:, : side.shape[1]]
            main = losses.cross_entropy_and_squared_error(logits, wanted) * (wanted.sum(-1) > 0)
            errors = (predicted - side.nan_to_num()) * ~side.isnan()
            return (main.sum() + settings.side_weight * errors.square().sum()) / schedule.batch

        training.train(
            self,
            steps,
            lambda batch: training.Batch(corpus.batch(batch), (wanted[batch], side[batch])),
            loss,
            lambda: self._optimisers(settings),
        )

    def _optimisers(self, settings: Settings) -> list[torch.optim.Optimizer]:
        network, rate, decay = self.network, settings.schedule.rate, settings.schedule.decay
        layers = [network.token, *network.contexts, network.hidden] if settings.muon else []
        matrices = [each for layer in layers for each in layer.parameters() if each.ndim == 2]
        others = [each for each in self.parameters() if all(each is not matrix for matrix in matrices)]
        adam = torch.optim.AdamW(others, rate, weight_decay=decay, fused=True)
        return [adam, training.muon(matrices, rate, decay)] if matrices else [adam]

    @property
    def embedding_size(self) -> int:
        return self.side.out_features + HEAD_WIDTH

    def export(self, lexicon: Json, projection: Floats | None = None, words: Floats | None = None) -> Part:
        """Return the student as a bundle's only member.

        Its embedding is multiplied by `projection`, and gains the mean of the rows of `words` that the second column's
        ids pick.
        """
        matrix = np.eye(self.embedding_size) if projection is None else projection
        features = list(self.inputs.features)
        graph = export.to_onnx(_Served(self, matrix, words), len(self.columns), len(features))
        if self.sample:
            graph = quantize.products(graph, self.sample)
        part = model.member(GRAPH, export.pack_weights(graph), self.inputs.variant, self.columns, self.levels)
        part.graphs[GRAPH] |= {"outputs": self.levels + matrix.shape[1]} | (
            {"values": len(features)} if features else {}
        )
        member = part.levels["members"][0]
        member["input"] |= {"lexicon": lexicon} | ({"features": features} if features else {})
        member |= {"embedding": matrix.shape[1]} if matrix.size else {}
        return part | Part({"trimmed": True})


class _Served(nn.Module):
    projection: Tensor

    def __init__(self, student: Student, projection: Floats, words: Floats | None) -> None:
        super().__init__()
        self.student = student
        self.register_buffer("projection", torch.tensor(projection, dtype=torch.float32))
        self.words = None if words is None else FixedEmbedding(torch.tensor(words, dtype=torch.float32))

    def forward(self, ids: Tensor, values: Tensor | None = None) -> Tensor:
        output: Tensor = self.student(ids, values)
        probabilities = output[:, : self.student.levels].softmax(-1)
        if not self.projection.shape[1]:
            return probabilities
        embedding = output[:, self.student.levels :] @ self.projection
        if self.words is not None:
            counted = ((ids[..., :1] > 0) & (ids[..., :1] != self.student.known)).float()
            embedding = embedding + (self.words(ids[..., 1].long()) * counted).sum(1) / counted.sum(1).clamp(min=1)
        return torch.cat([probabilities, embedding], -1)


def untrained(variant: str, lexicon: Json, levels: int) -> Part:
    """Return a member that lets the binary give the variant with its level column, before there is a model."""
    empty = Corpus([(LEVEL, Vocabulary([KNOWN]))], np.zeros((0, 1), int), np.zeros(1, int), np.zeros((0, 0)))
    settings = Settings(training.Schedule(0, 0), width=4, layers=0)
    return Student(empty, Inputs(variant, (LEVEL,), ()), levels, 0, settings).export(lexicon)
