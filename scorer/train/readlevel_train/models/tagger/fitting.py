"""Trains the tagger and writes its part of a bundle."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from readlevel_train import bundle, training
from readlevel_train.arrays import Ints
from readlevel_train.bundle import Part
from readlevel_train.data.alignment import Example, Tag
from readlevel_train.models.tagger.network import SPANS, VECTOR, Column, Network

IGNORED = -100
REACH = 24
SPAN_ENDS = (1, 2, 3, 5, 8, 14)
WINDOW = 128


@dataclass(frozen=True)
class Settings:
    epochs: int
    batch_tokens: int
    dropout: float
    rate: float = 4e-3
    table_rate: float = 1e-2
    seed: int = 0


class Tagger:
    """A trained network, with the vocabularies and the tags that belong to it."""

    def __init__(self, columns: list[Column], examples: Sequence[Example], settings: Settings) -> None:
        torch.manual_seed(settings.seed)
        self.columns = columns
        self.tags: list[Tag] = sorted({word.tag for example in examples for word in example.words if word.tag})
        self.network = Network(columns, len(self.tags), settings.dropout)
        self._fit([self._tensor(example) for example in examples], settings)

    def _tensor(self, example: Example) -> Tensor:
        """Return a row for each token: its ids, then the targets of `_loss`."""
        ids = [column.vocabulary.ids(example.columns[column.name]) for column in self.columns]
        ends = [word.start for word in example.words[1:]] + [len(ids[0])]
        targets = []
        for number, (word, end) in enumerate(zip(example.words, ends, strict=True)):
            tag = self.tags.index(word.tag) if word.tag else IGNORED
            head = _head_target(example, number)
            can_head = example.columns["shape"][word.start] != "mark"
            targets += [[0, tag, number, head, can_head]] + [[1, tag, number, IGNORED, False]] * (end - word.start - 1)
        return torch.cat([torch.tensor(ids).T, torch.tensor(targets)], 1)

    def _fit(self, sentences: list[Tensor], settings: Settings) -> None:
        def collate(batch: Ints) -> training.Batch:
            rows = torch.stack([sentences[index] for index in batch])
            return training.Batch((rows[..., : len(self.columns)],), rows[..., len(self.columns) :].unbind(-1))

        def optimisers() -> list[torch.optim.Optimizer]:
            layers = [weights for name, weights in self.network.named_parameters() if not name.startswith("tables")]
            return [
                torch.optim.AdamW(layers, settings.rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True),
                torch.optim.SparseAdam(list(self.network.tables.parameters()), settings.table_rate),
            ]

        random, lengths = np.random.default_rng(settings.seed), np.array([len(each) for each in sentences])
        training.train(
            self.network,
            [batch for _ in range(settings.epochs) for batch in _batches(lengths, settings.batch_tokens, random)],
            collate,
            lambda *arguments: self._loss(*arguments) / settings.batch_tokens,
            optimisers,
            warm_up=0.05,
            cool_down=1,
            clip=None,
            mixed_precision=False,
        )

    def _loss(
        self, output: Tensor, continues: Tensor, tags: Tensor, places: Tensor, heads: Tensor, can_head: Tensor
    ) -> Tensor:
        joins, tag_logits, root, by_span, queries, keys = output.split(
            [1, len(self.tags), 1, 2 * SPANS, VECTOR, VECTOR], -1
        )
        distance = places[:, None, :] - places[:, :, None]
        span = SPANS * (distance > 0) + sum(distance.abs() > end for end in SPAN_ENDS)
        arcs = (queries @ keys.mT + by_span.gather(2, span)).masked_fill(can_head[:, None, :] == 0, -1e4)
        arcs = torch.where(torch.eye(output.shape[1], dtype=torch.bool, device=output.device), root, arcs)
        return (
            functional.binary_cross_entropy_with_logits(joins[:, :, 0], continues.float(), reduction="sum")
            + functional.cross_entropy(tag_logits.flatten(0, 1), tags.flatten(), reduction="sum", label_smoothing=0.05)
            + functional.cross_entropy(arcs.flatten(0, 1), heads.flatten(), reduction="sum")
        )

    def export(self) -> Part:
        files = {f"{column.name}.txt.gz": column.vocabulary.file() for column in self.columns} | {
            "tagger.onnx": self.network.graph().SerializeToString(),
            "tags.tsv": bundle.lines("\t".join(tag) for tag in self.tags),
        }
        shape = {"columns": len(self.columns), "outputs": self.network.output.out_features}
        return Part(
            graphs={"tagger": {"file": "tagger.onnx", **shape, "per_token": True, "window": WINDOW}}, files=files
        )

    def multiply_adds(self) -> int:
        """Return the multiply-adds that a token costs."""
        weights = dict(self.network.named_parameters())
        return sum(each.numel() for name, each in weights.items() if each.ndim == 2 and not name.startswith("tables"))


def _head_target(example: Example, number: int) -> int:
    """Return the first token of a word's head. The root heads itself."""
    word = example.words[number]
    if word.head is None:
        return IGNORED
    if word.head < 0:
        return word.start
    head = example.words[word.head].start
    return IGNORED if example.columns["shape"][head] == "mark" or abs(word.head - number) > REACH else head


def _batches(lengths: Ints, tokens: int, random: np.random.Generator) -> list[Ints]:
    """Return batches of about so many tokens. The sentences of a batch have the same length."""
    batches: list[Ints] = []
    for length in np.unique(lengths):
        alike = random.permutation(np.flatnonzero(lengths == length))
        batches += np.array_split(alike, min(len(alike), -(-len(alike) * length // tokens)))
    return [batches[index] for index in random.permutation(len(batches))]
