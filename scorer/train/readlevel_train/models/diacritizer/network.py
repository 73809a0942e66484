"""The diacritizer's network: convolutions over letters around a recurrent layer over words.

Grammar needs long context, which is cheap at one step a word. Spelling needs only the neighbouring letters.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from readlevel_train.data.letter_labels import CLASSES, INSIDE, LETTER, MARK, PLACE, STEM, WORD
from readlevel_train.data.vocabulary import PADDING

SPELLING = 48
LEXICAL = 48
LETTERS = 160
WORDS = 192
STATE = 144


class Convolution(nn.Linear):
    """A convolution over [batch, tokens, channels] whose weights are one matrix, as Muon needs."""

    def __init__(self, inputs: int, outputs: int, width: int) -> None:
        super().__init__(inputs * width, outputs)
        self.width = width

    def forward(self, letters: Tensor) -> Tensor:
        kernel = self.weight.view(self.out_features, 1, self.width, -1).permute(0, 3, 1, 2)
        image = letters.unsqueeze(1).permute(0, 3, 1, 2)
        return functional.conv2d(image, kernel, self.bias, padding=(0, self.width // 2)).permute(0, 2, 3, 1).squeeze(1)


class Network(nn.Module):
    def __init__(self, sizes: Sequence[int]) -> None:
        """`sizes` gives the number of ids in each column."""
        super().__init__()
        widths = {LETTER: SPELLING, MARK: SPELLING, PLACE: SPELLING, WORD: LEXICAL, STEM: LEXICAL}
        self.tables = nn.ModuleList(nn.Embedding(size, widths[column]) for column, size in enumerate(sizes))
        for column, table in enumerate(self.tables.parameters()):
            nn.init.normal_(table, std=0.05 if column in (WORD, STEM) else 0.6)
        self.spell = Convolution(SPELLING, LETTERS, 5)
        self.encode = nn.ModuleList(Convolution(LETTERS, LETTERS, 3) for _ in range(2))
        self.gather = nn.Linear(2 * LETTERS + 2 * LEXICAL, WORDS)
        self.norm = nn.LayerNorm(WORDS)
        self.context = nn.LSTM(WORDS, STATE, num_layers=2, bidirectional=True)
        self.spread = nn.Linear(2 * STATE + WORDS, LETTERS)
        self.decode = nn.ModuleList(Convolution(LETTERS, LETTERS, 3) for _ in range(2))
        self.classify = nn.Linear(LETTERS, CLASSES)

    def forward(self, ids: Tensor, word_count: int | None = None) -> Tensor:
        """Return each letter's logits. In training, every row has `word_count` words; an export counts them."""
        present = ids[..., LETTER] != PADDING
        # A window of an overlong word may open in the middle of it.
        starts = present & ((ids[..., WORD] != INSIDE) | (present.long().cumsum(1) == 1))
        counts = starts.long().sum(1).clamp(min=1)
        numbers = starts.long().cumsum(1) * present
        most: Any = word_count or counts.max()
        member = numbers.unsqueeze(1) == torch.arange(1, most + 1, device=ids.device).unsqueeze(1)

        kind = torch.bfloat16 if torch.is_autocast_enabled(ids.device.type) else torch.float32
        mask, membership = present.unsqueeze(2).to(kind), member.to(kind)
        letter, mark, place = (self.tables[column](ids[..., column]) for column in (LETTER, MARK, PLACE))
        letters = self.spell((letter + mark + place).to(kind) * mask).relu() * mask
        for layer in self.encode:
            letters = letters + layer(letters).relu() * mask

        first = (member & starts.unsqueeze(1)).to(kind)
        sizes = member.long().sum(2)
        offsets = (sizes.cumsum(1) - sizes) * (sizes > 0)
        lexical = [self.tables[column](ids[..., column].gather(1, offsets)).to(kind) for column in (WORD, STEM)]
        words = self.norm(self.gather(torch.cat([membership @ letters / 4, first @ letters, *lexical], 2)))
        words = torch.cat([words.to(kind), self.read(words, counts).to(kind)], 2)

        letters = letters + membership.transpose(1, 2) @ self.spread(words)
        for layer in self.decode:
            letters = letters + layer(letters).relu() * mask
        logits: Tensor = self.classify(letters)
        return logits

    def read(self, words: Tensor, counts: Tensor) -> Tensor:
        """Return each word's state in its sentence."""
        steps = words.transpose(0, 1)
        if torch.onnx.is_in_onnx_export():
            states = rnn.pad_packed_sequence(
                self.context(rnn.pack_padded_sequence(steps, counts, enforce_sorted=False))[0]
            )[0]
        else:  # Packed sequences would train several times slower.
            states = self.context(steps)[0]
        return states.transpose(0, 1)
