"""Writes a BERT encoder for the CPU, in float32 or with its products in int8.

It keeps to ONNX's standard operators, which are faster here than the fused ones: SkipLayerNormalization takes seven
times as long as its parts, and MultiHeadAttention nearly twice as long as Attention.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from onnx import TensorProto

from readlevel_train.models.bert.centring import centred
from readlevel_train.models.bert.encoder import Encoder
from readlevel_train.models.bert.writer import RUNTIME

Multiply = Callable[[torch.Tensor], str]
"""Multiplies certain rows by a linear layer's weight."""

GELU_MINIMUM = -0.17005


class Float32Encoder(Encoder):
    """The rows are all of the batch's tokens, padding included."""

    opset = 23  # the first with Attention
    dtype = np.float32

    def _to_rows(self, sentences: str) -> str:
        # A mask has the shape (batch, 1, queries, keys), and is added to the attention's scores.
        is_token = self.node("Cast", self._mask, to=TensorProto.BOOL)
        scores = self.node("Where", is_token, self.constant(0), self.constant(-1e30))
        self._first_mask = self.node("Unsqueeze", scores, self.integers(1, 2))
        queries = self.node("Concat", self.node("Shape", is_token, start=1), self.integers(1), axis=0)
        self._full_mask = self.node("Expand", self._first_mask, queries)
        self._shape = self.node("Shape", sentences)
        return self.node("Flatten", sentences, axis=2)

    def _to_sentences(self, rows: str) -> str:
        return self.node("Reshape", rows, self._shape)

    def _first_rows(self, rows: str) -> str:
        return self.node("Gather", self._to_sentences(rows), self.constant(0, np.int64), axis=1)

    def _attend(self, states: str, attention: Any, first_only: bool) -> str:
        # The keys' bias adds the same to all of a query's scores, which the softmax ignores. The values' bias passes
        # through unchanged, so _finish_layer adds it.
        multiply = self._multiplier(states)
        key, value = (self._to_sentences(multiply(part.weight)) for part in (attention.key, attention.value))
        if first_only:
            multiply = self._multiplier(self._first_rows(states))
        query = self._add_bias(multiply(attention.query.weight), attention.query.bias)
        if first_only:
            query, mask = self.node("Unsqueeze", query, self.integers(1)), self._first_mask
        else:
            query, mask = self._to_sentences(query), self._full_mask
        heads = attention.num_attention_heads
        context = self.node("Attention", query, key, value, mask, q_num_heads=heads, kv_num_heads=heads)
        return self.node("Reshape", context, self.integers(-1, attention.value.out_features))

    def _finish_layer(self, context: str, states: str, layer: Any) -> str:
        join, widen, narrow = layer.attention.output.dense, layer.intermediate.dense, layer.output.dense
        bias = join.bias + join.weight @ layer.attention.self.value.bias
        joined = self._add_bias(self._multiplier(context)(join.weight), bias)
        states = self._add_and_normalise(joined, states, layer.attention.output.LayerNorm)
        wide = self._add_bias(self._multiplier(states)(widen.weight), widen.bias)
        wide = self.node("Gelu", wide, approximate=self._approximation)
        narrowed = self._add_bias(self._multiplier(wide, after_gelu=True)(narrow.weight), narrow.bias)
        return self._add_and_normalise(narrowed, states, layer.output.LayerNorm)

    def _add_bias(self, rows: str, bias: torch.Tensor) -> str:
        # ONNX Runtime would fuse an Add with the next operator, into a slower one.
        return self.node("Sub", rows, self._weight(-bias))

    def _add_and_normalise(self, rows: str, skipped: str, norm: Any) -> str:
        weights = map(self._weight, (norm.weight, norm.bias))
        return self.node("LayerNormalization", self.node("Add", rows, skipped), *weights, epsilon=norm.eps)

    def _multiplier(self, rows: str, *, after_gelu: bool = False) -> Multiply:
        return lambda weight: self.node("MatMul", rows, self._weight(weight.T))


class Int8Encoder(Float32Encoder):
    """Each token has a scale of its own, so its batch changes nothing, as it would under dynamic quantisation."""

    def __init__(self, bert: Any) -> None:
        super().__init__(centred(bert))

    def _multiplier(self, rows: str, *, after_gelu: bool = False) -> Multiply:
        # GELU is never far below 0, so nearly all of the 256 steps can go to the values above it.
        zero, least_step = (24, -GELU_MINIMUM / 24) if after_gelu else (128, 1e-12)
        axis, zero_point = self.integers(1), self.constant(zero, np.uint8)
        largest = self.node("ReduceMax", rows if after_gelu else self.node("Abs", rows), axis)
        step = self.node("Max", self.node("Div", largest, self.constant(255 - zero)), self.constant(least_step))
        steps = self.node("Squeeze", step, axis)
        zero_points = self.node("Expand", zero_point, self.node("Shape", steps))
        small = self.node("QuantizeLinear", rows, steps, zero_points, axis=0)

        def multiply(weight: torch.Tensor) -> str:
            rounded, scales = quantise(weight)
            inputs = small, self.constant(rounded.T, np.int8), step, self.constant(scales), zero_point
            return self.node("MatMulIntegerToFloat", *inputs, domain=RUNTIME)

        return multiply


def quantise(weight: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Return a linear layer's weight as whole numbers of 8 bits, and the scale of each output.

    An x86 CPU without VNNI adds each two neighbouring products in 16 bits, so the sum of two neighbouring weights must
    stay within 128 as well. That costs far less precision than keeping every weight to 7 bits.
    """
    weight = weight.float()
    with_sums = torch.cat([weight, weight[:, 1:] + weight[:, :-1]], dim=1)
    scales = with_sums.abs().amax(dim=1).clamp(min=1e-12) / 127
    return (weight / scales[:, None]).round(), scales
