"""The diacritizer's network: convolutions over letters around convolutions over words.

Grammar needs long context, which is cheap at one step a word. Spelling needs only the neighbouring letters, and the
morphology supplies most of it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from readlevel_train.data.letter_labels import CLASSES, COLUMNS, ENTRIES, INSIDE, LETTER, STEM, WORD
from readlevel_train.data.vocabulary import PADDING
from readlevel_train.models.layers import Convolution

DROPOUT = 0.1
# The columns of a word that have a small vocabulary.
GRAMMAR = [column for column in range(WORD, len(COLUMNS)) if column not in (WORD, STEM, *ENTRIES)]


class Shape(NamedTuple):
    """The widths of the embeddings and states, and the numbers of layers."""

    small_embedding: int
    large_embedding: int
    letters: int
    words: int
    hidden: int
    dilations: tuple[int, ...]
    """That of each block over the words."""
    decoders: tuple[int, ...]
    """The width of each convolution after the blocks, in letters."""


class Block(nn.Module):
    """A residual block that reads each word with the two that stand `dilation` words from it."""

    def __init__(self, width: int, hidden: int, dilation: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.read, self.write = Convolution(width, hidden, 3, dilation), nn.Linear(hidden, width, bias=False)

    def forward(self, words: Tensor, mask: Tensor | None) -> Tensor:
        normal = self.norm(words).to(words.dtype)
        change: Tensor = self.write(self.read(normal if mask is None else normal * mask).relu())
        return words + change


class Embeddings(nn.Embedding):
    """The embeddings of several columns, side by side. They share one table, which takes one look-up."""

    starts: Tensor

    def __init__(self, sizes: Sequence[int], width: int, deviation: float) -> None:
        super().__init__(sum(sizes), width)
        nn.init.normal_(self.weight, std=deviation)
        self.register_buffer("starts", torch.tensor(np.cumsum([0, *sizes[:-1]]), dtype=torch.int32))

    def forward(self, ids: Tensor) -> Tensor:
        return super().forward(ids + self.starts).flatten(2)


class Network(nn.Module):
    def __init__(self, sizes: Sequence[int], shape: Shape) -> None:
        """`sizes` gives the number of ids in each column. The entries share a vocabulary."""
        super().__init__()
        small, large, letters, words = shape[:4]
        self.tables = nn.ModuleDict(
            {
                "spelling": Embeddings(sizes[:WORD], small, 1),
                "grammar": Embeddings([sizes[column] for column in GRAMMAR], small, 0.5),
                "forms": Embeddings([sizes[WORD], sizes[STEM]], large, 0.05),
                "entries": Embeddings([sizes[ENTRIES[0]]], large, 0.05),
            }
        )
        self.spell = Convolution(WORD * small, letters, 5)
        self.gather = nn.Linear(2 * letters + len(GRAMMAR) * small + (2 + len(ENTRIES)) * large, words)
        self.norm = nn.LayerNorm(words)
        self.blocks = nn.ModuleList(Block(words, shape.hidden, dilation) for dilation in shape.dilations)
        self.spread = nn.Linear(words, letters)
        self.decode = nn.ModuleList(Convolution(letters, letters, width) for width in shape.decoders)
        self.classify = nn.Linear(letters, CLASSES)

    def forward(self, ids: Tensor, word_count: int | None = None) -> Tensor:
        """Return each letter's logits. In training, every row has `word_count` words; an export counts them."""
        present = ids[..., LETTER] != PADDING
        # A window of an overlong word may open in the middle of it.
        starts = present & ((ids[..., WORD] != INSIDE) | (present.long().cumsum(1) == 1))
        numbers = starts.long().cumsum(1) * present
        most: Any = word_count or numbers.max().clamp(min=1)
        member = numbers.unsqueeze(1) == torch.arange(1, most + 1, device=ids.device).unsqueeze(1)
        kind = torch.bfloat16 if torch.is_autocast_enabled(ids.device.type) else torch.float32
        mask, membership = present.unsqueeze(2).to(kind), member.to(kind)

        letters = self.spell(self.tables["spelling"](ids[..., :WORD]).to(kind) * mask).relu()

        sizes = member.long().sum(2)
        row_starts = torch.arange(ids.shape[0], device=ids.device).unsqueeze(1) * ids.shape[1]
        firsts = (sizes.cumsum(1) - sizes) * (sizes > 0) + row_starts
        word_ids = ids.flatten(0, 1)[firsts]
        parts = [
            membership @ letters / 4,
            functional.embedding(firsts + (sizes - 1).clamp(min=0), letters.flatten(0, 1)),
            self.tables["grammar"](word_ids[..., GRAMMAR]),
            self.tables["forms"](word_ids[..., WORD : STEM + 1]),
            self.tables["entries"](word_ids[..., ENTRIES]),
        ]
        words = self.norm(self.gather(torch.cat([part.to(kind) for part in parts], 2))).to(kind)
        words = functional.dropout(words, DROPOUT, self.training)
        is_word = None if word_count else (sizes > 0).unsqueeze(2).to(kind)
        for block in self.blocks:
            words = block(words, is_word)

        letters = letters + membership.transpose(1, 2) @ self.spread(words)
        for layer in self.decode:
            letters = letters + layer(letters * mask if layer.reach else letters).relu()
        logits: Tensor = self.classify(letters)
        return logits
