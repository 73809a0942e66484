"""Trains the diacritizer."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from readlevel_train import training
from readlevel_train.arrays import Ints
from readlevel_train.data.letter_labels import (
    CLASSES,
    DOUBLED,
    ENTRIES,
    INSIDE,
    LETTER,
    MARK,
    SINGLE,
    STEM,
    UNLABELLED,
    WORD,
)
from readlevel_train.data.vocabulary import PADDING, UNKNOWN, Vocabulary
from readlevel_train.models.diacritizer.examples import Examples
from readlevel_train.models.diacritizer.network import Network, Shape

log = logging.getLogger(__name__)

WORD_DROPOUT = {WORD: 0.25, STEM: 0.15, **dict.fromkeys(ENTRIES, 0.1)}
FIRST_MARK = UNKNOWN + 1


@dataclass(frozen=True)
class Settings:
    shape: Shape
    steps: int
    batch_words: int
    rate: float


def fit(examples: Examples, settings: Settings, seed: int) -> Network:
    """Return a trained network."""
    torch.manual_seed(seed)
    network = Network([len(vocabulary) for vocabulary in examples.vocabularies], settings.shape)
    allowed = _allowed()

    def collate(lines: Ints) -> training.Batch:
        ids, labels = tensors(examples, lines)
        _add_noise(ids, labels, examples.vocabularies[LETTER])
        return training.Batch((ids, int(examples.words[lines[0]])), (allowed[labels],))

    def loss(logits: Tensor, classes: Tensor) -> Tensor:
        return -((logits.softmax(2) * classes).sum(2) + 1e-9).log().sum() / (4 * settings.batch_words)

    training.train(
        network,
        list(examples.plan(settings.steps, settings.batch_words, seed)),
        collate,
        loss,
        lambda: _optimisers(network, settings.rate),
        warm_up=0.02,
        cool_down=0.7,
    )
    return network


def tensors(examples: Examples, lines: Ints) -> tuple[Tensor, Tensor]:
    """Return the padded ids of some lines, with no marks, and their labels."""
    lengths = examples.bounds[lines + 1] - examples.bounds[lines]
    steps = np.arange(-(-lengths.max() // 4) * 4)
    present = steps < lengths[:, None]
    rows = (examples.bounds[lines, None] + steps) * present
    ids = examples.ids[rows].astype(np.int32)
    ids[..., MARK] = FIRST_MARK
    ids[~present] = PADDING
    return torch.from_numpy(ids), torch.from_numpy(np.where(present, examples.labels[rows], UNLABELLED)).long()


def sample(examples: Examples) -> Iterator[dict[str, Ints]]:
    """Yield some inputs like those of training, which give the ranges for 8-bit arithmetic."""
    torch.manual_seed(0)
    for lines in examples.plan(steps=40, batch_words=256, seed=0):
        ids, labels = tensors(examples, lines)
        _add_noise(ids, labels, examples.vocabularies[LETTER])
        yield {"ids": ids.numpy()}


@torch.no_grad()
def log_tuning_errors(network: Network, examples: Examples) -> None:
    """Log the share of wrong letters in each source that is kept for tuning."""
    for index, source in enumerate(examples.sources):
        if source.weight == 0:
            wrong = labelled = 0
            for lines in examples.batches(np.flatnonzero(examples.source == index), 2048, np.random.default_rng(0)):
                ids, labels = tensors(examples, lines)
                wrong += int((_allowed()[labels, network(ids).argmax(2)] == 0).sum())
                labelled += int((labels != UNLABELLED).sum())
            log.info("held-out lines, %s: %.2f%% of letters wrong", source.name, 100 * wrong / labelled)


def _add_noise(ids: Tensor, labels: Tensor, letters: Vocabulary) -> None:
    """Make a batch look like text as it is typed: with some of its marks, hamzas left off, and unknown words."""
    rows, shape = (len(ids), 1), labels.shape
    shown = (torch.rand(shape) < torch.rand(rows) ** 2 * (torch.rand(rows) < 0.15)) & (labels < CLASSES)
    part = torch.rand(shape)
    marks = torch.where(part < 0.2, labels % DOUBLED, torch.where(part < 0.4, labels // DOUBLED * DOUBLED, labels))
    ids[..., MARK] += marks * shown

    alef, *hamzas = letters.ids("اأإ")
    no_hamza = torch.rand(shape) < 0.7 * (torch.rand(rows) < 0.06)
    ids[..., LETTER][no_hamza & torch.isin(ids[..., LETTER], torch.tensor(hamzas))] = alef

    for column, share in WORD_DROPOUT.items():
        ids[..., column][(torch.rand(shape) < share) & (ids[..., column] > INSIDE)] = UNKNOWN


def _optimisers(network: Network, rate: float) -> list[torch.optim.Optimizer]:
    matrices: list[Tensor] = []
    others: list[Tensor] = []
    for name, weights in network.named_parameters():
        if not name.startswith("tables"):
            (matrices if weights.ndim == 2 and not name.startswith("classify") else others).append(weights)
    groups: list[dict[str, object]] = [
        {"params": others},
        {"params": list(network.tables.parameters()), "lr": 3 * rate},
    ]
    return [
        training.muon(matrices, rate, decay=0.05),
        torch.optim.AdamW(groups, rate, weight_decay=0.03, fused=True),
    ]


def _allowed() -> Tensor:
    """Return for each label the classes that agree with it."""
    allowed = torch.eye(SINGLE + 1, CLASSES)
    allowed[DOUBLED, DOUBLED:] = 1
    allowed[SINGLE, :DOUBLED] = 1
    allowed[UNLABELLED] = 1
    return allowed
