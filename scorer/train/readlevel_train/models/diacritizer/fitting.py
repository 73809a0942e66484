"""Trains the diacritizer."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from readlevel_train import training
from readlevel_train.data import letter_labels
from readlevel_train.data.letter_labels import (
    CLASSES,
    DOUBLED,
    INSIDE,
    LETTER,
    MARK,
    SINGLE,
    STEM,
    UNLABELLED,
    WORD,
    Ints,
)
from readlevel_train.data.vocabulary import PADDING, UNKNOWN, Vocabulary
from readlevel_train.data.vocalised_text import Source
from readlevel_train.models.diacritizer.network import Network

log = logging.getLogger(__name__)

VOCABULARY = {WORD: 25_000, STEM: 15_000}
WORD_DROPOUT = {WORD: 0.25, STEM: 0.1}
BATCH_WORDS = 2048
RATE, WARM_UP_STEPS, COOL_DOWN = 0.003, 50, 0.77
# The closing pass, in epochs and as a share of the rate.
CLOSING_EPOCHS, CLOSING_RATE = 0.3, 0.25
FIRST_MARK = UNKNOWN + 1


@dataclass
class Examples:
    vocabularies: list[Vocabulary]
    ids: Ints
    labels: Ints
    bounds: Ints
    # For each line: its words, the index of its source and that source's weight.
    words: Ints
    source: Ints
    weights: np.ndarray

    @classmethod
    def of(cls, sources: Sequence[Source]) -> "Examples":
        table = letter_labels.read([line for source in sources for line in source.lines])
        source = np.repeat(np.arange(len(sources), dtype=np.int32), [len(each.lines) for each in sources])
        weights = np.array([each.weight for each in sources])[source]
        labels = letter_labels.labels(table)
        seen = np.repeat(weights, np.diff(table.bounds))
        vocabularies = []
        for column, names in enumerate(table.names):
            commonest = np.argsort(-np.bincount(table.values[:, column], seen), kind="stable")[: VOCABULARY.get(column)]
            vocabularies.append(
                letter_labels.MARKS if column == MARK else Vocabulary([names[index] for index in commonest])
            )
        ids = table.ids(vocabularies)
        words = np.add.reduceat(ids[:, WORD] != INSIDE, table.bounds[:-1], dtype=np.int32)
        return cls(vocabularies, ids, labels, table.bounds, words, source, weights)

    def batches(self, lines: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
        """Group lines of the same number of words and about the same number of letters."""
        lengths = np.diff(self.bounds)[lines] * random.uniform(0.95, 1.05, len(lines))
        groups: list[np.ndarray] = []
        for words in np.unique(self.words[lines]):
            alike = self.words[lines] == words
            ordered = lines[alike][np.argsort(lengths[alike])]
            size = max(1, BATCH_WORDS // words)
            groups += np.split(ordered, range(size, len(ordered), size))
        return [groups[index] for index in random.permutation(len(groups))]

    def tensors(self, lines: np.ndarray) -> tuple[Tensor, Tensor]:
        """Return the padded ids, with no marks, and the labels."""
        lengths = self.bounds[lines + 1] - self.bounds[lines]
        steps = np.arange(-(-lengths.max() // 4) * 4)
        present = steps < lengths[:, None]
        rows = (self.bounds[lines, None] + steps) * present
        ids = self.ids[rows]
        ids[..., MARK] = FIRST_MARK
        ids[~present] = PADDING
        return torch.from_numpy(ids), torch.from_numpy(np.where(present, self.labels[rows], UNLABELLED)).long()


def fit(examples: Examples, names: Sequence[str], epochs: float, seed: int) -> Network:
    """Return the trained network. `names` are those of the sources, for the log."""
    torch.manual_seed(seed)
    network = Network([len(vocabulary) for vocabulary in examples.vocabularies])
    _train(network, examples, names, list(_plan(examples, epochs, seed)), RATE)
    _closing_pass(network, examples, names, seed + 1)
    return network


def _closing_pass(network: Network, examples: Examples, names: Sequence[str], seed: int) -> None:
    """Teach that a bare letter of a vocalised word has no shadda.

    Where case endings are left out, a word's last letter has a label only when it is doubled, and the network comes to
    double too many.
    """
    torch.manual_seed(seed)
    words = np.cumsum(examples.ids[:, WORD] != INSIDE)
    vocalised = (np.bincount(words, examples.ids[:, MARK] != FIRST_MARK) > 0)[words]
    strict = replace(examples, labels=np.where(vocalised & (examples.labels == UNLABELLED), SINGLE, examples.labels))
    _train(network, strict, names, list(_plan(examples, CLOSING_EPOCHS, seed)), CLOSING_RATE * RATE)


def _train(network: Network, examples: Examples, names: Sequence[str], plan: Sequence[np.ndarray], rate: float) -> None:
    if not plan:  # A fraction of an epoch over very few lines has no batch.
        return
    allowed = _allowed()

    def collate(lines: np.ndarray) -> training.Batch:
        ids, labels = examples.tensors(lines)
        _add_noise(ids, labels, examples.vocabularies[LETTER])
        return training.Batch((ids, int(examples.words[lines[0]])), (allowed[labels],))

    def loss(logits: Tensor, classes: Tensor) -> Tensor:
        return -((logits.softmax(2) * classes).sum(2) + 1e-9).log().sum() / (4 * BATCH_WORDS)

    training.train(
        network,
        plan,
        collate,
        loss,
        lambda: _optimisers(network, rate),
        warm_up=WARM_UP_STEPS / len(plan),
        cool_down=COOL_DOWN,
    )
    for source in np.unique(examples.source[examples.weights == 0]):
        log.info(
            "held-out %s lines: %.2f%% of letters wrong", names[source], 100 * _error_rate(network, examples, source)
        )


def _plan(examples: Examples, epochs: float, seed: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(seed)
    for epoch in range(int(np.ceil(epochs))):
        times = (examples.weights + random.random(len(examples.weights))).astype(int)
        batches = examples.batches(np.repeat(np.arange(len(times)), times), random)
        yield from batches[: int(len(batches) * min(1, epochs - epoch))]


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
        torch.optim.Muon(matrices, rate, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, rate, weight_decay=0.03, fused=True),
    ]


def _allowed() -> Tensor:
    """Return for each label the classes that agree with it."""
    allowed = torch.eye(SINGLE + 1, CLASSES)
    allowed[DOUBLED, DOUBLED:] = 1
    allowed[SINGLE, :DOUBLED] = 1
    allowed[UNLABELLED] = 1
    return allowed


def _add_noise(ids: Tensor, labels: Tensor, letters: Vocabulary) -> None:
    """Make a batch look like text as it is typed: with some of its marks, hamzas left off, and unknown words."""
    rows, shape = (len(ids), 1), labels.shape
    shown = (torch.rand(shape) < torch.rand(rows) ** 2 * (torch.rand(rows) < 0.15)) & (labels < CLASSES)
    part = torch.rand(shape)
    marks = torch.where(part < 0.2, labels % DOUBLED, torch.where(part < 0.4, labels // DOUBLED * DOUBLED, labels))
    ids[..., MARK] += marks * shown

    alef, *hamzas = letters.ids("اأإ")
    no_hamza = torch.rand(shape) < 0.7 * (torch.rand(rows) < 0.08)
    ids[..., LETTER][no_hamza & torch.isin(ids[..., LETTER], torch.tensor(hamzas))] = alef

    for column, share in WORD_DROPOUT.items():
        ids[..., column][(torch.rand(shape) < share) & (ids[..., column] > INSIDE)] = UNKNOWN


@torch.no_grad()
def _error_rate(network: Network, examples: Examples, source: int) -> float:
    wrong = labelled = 0
    for lines in examples.batches(np.flatnonzero(examples.source == source), np.random.default_rng(0)):
        ids, labels = examples.tensors(lines)
        wrong += int((_allowed()[labels, network(ids).argmax(2)] == 0).sum())
        labelled += int((labels != UNLABELLED).sum())
    return wrong / labelled
