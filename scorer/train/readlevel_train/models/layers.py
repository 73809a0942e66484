"""Layers that the sentence network and the diacritizer share."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Convolution(nn.Linear):
    """A convolution over [batch, tokens, channels] as one matrix product.

    That suits Muon and 8-bit arithmetic, and on a GPU it needs no plan for each shape.
    """

    def __init__(self, inputs: int, outputs: int, width: int, dilation: int = 1) -> None:
        super().__init__(inputs * width, outputs)
        self.reach, self.dilation = width // 2 * dilation, dilation

    def forward(self, states: Tensor) -> Tensor:
        if not self.reach:
            return super().forward(states)
        padded, span = functional.pad(states, (0, 0, self.reach, self.reach)), 2 * self.reach
        shifted = [padded[:, start : start - span or None] for start in range(0, span + 1, self.dilation)]
        return super().forward(torch.cat(shifted, -1))
