"""Writes a BERT encoder for a GPU: in float16, with the padding taken out.

PackedAttention never uses cuDNN, whose attention makes a new plan for each shape of batch. It, RemovePadding and
RestorePadding have no CPU kernel.
"""

from typing import Any

import numpy as np
import torch

from readlevel_train.export import OPSET
from readlevel_train.models.bert.encoder import Encoder
from readlevel_train.models.bert.writer import RUNTIME


class PackedEncoder(Encoder):
    """The rows are the sentences' own tokens, one sentence after another."""

    opset = OPSET
    dtype = np.float16

    def _to_rows(self, sentences: str) -> str:
        # The bounds are the row at which each sentence starts, followed by the number of rows.
        rows, self._offsets, self._bounds, _ = self.outputs(
            4, "RemovePadding", sentences, self._lengths, domain=RUNTIME
        )
        return rows

    def _to_sentences(self, rows: str) -> str:
        return self.node("RestorePadding", rows, self._offsets, domain=RUNTIME)

    def _first_rows(self, rows: str) -> str:
        return self.node("Gather", rows, self.node("Slice", self._bounds, self.integers(0), self.integers(-1)))

    def _attend(self, states: str, attention: Any, first_only: bool) -> str:
        parts = attention.query, attention.key, attention.value
        weight, bias = torch.cat([part.weight for part in parts]).T, torch.cat([part.bias for part in parts])
        inputs = states, self._weight(weight), self._weight(bias), self._offsets, self._bounds
        context = self.node("PackedAttention", *inputs, domain=RUNTIME, num_heads=attention.num_attention_heads)
        return self._first_rows(context) if first_only else context

    def _finish_layer(self, context: str, states: str, layer: Any) -> str:
        states, widen = self._add_and_normalise(context, states, layer.attention.output), layer.intermediate.dense
        gelu = "FastGelu" if self._approximation == "tanh" else "BiasGelu"
        wide = self.node(gelu, self._multiply(states, widen), self._weight(widen.bias), domain=RUNTIME)
        return self._add_and_normalise(wide, states, layer.output)

    def _add_and_normalise(self, states: str, skipped: str, block: Any) -> str:
        product, norm = self._multiply(states, block.dense), block.LayerNorm
        weights = map(self._weight, (norm.weight, norm.bias, block.dense.bias))
        return self.node("SkipLayerNormalization", product, skipped, *weights, domain=RUNTIME, epsilon=norm.eps)

    def _multiply(self, states: str, dense: Any) -> str:
        return self.node("MatMul", states, self._weight(dense.weight.T))
