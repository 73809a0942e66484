"""Writes a BERT's weights as a graph of ONNX Runtime's fused operators.

The graph is written node by node. Tracing and then fusing by pattern gives the same operators only while the patterns
match the installed transformers, and falls back to slow ones silently when they do not.
"""

from typing import Any, Literal

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from readlevel_train.export import OPSET

Precision = Literal["float32", "float16", "int8"]

RUNTIME = "com.microsoft"
IR_VERSION = 8
ACTIVATIONS = {"gelu": "BiasGelu", "gelu_new": "FastGelu", "gelu_pytorch_tanh": "FastGelu"}


class Writer:
    """Collects the nodes and weights of a graph that reads `ids`, which are the tokenizer's plus one."""

    def __init__(self, precision: Precision) -> None:
        self._precision = precision
        self._model = helper.make_model(
            helper.make_graph([], "bert", [_tensor("ids", TensorProto.INT32, "tokens", 1)], []),
            opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME, 1)],
            ir_version=IR_VERSION,
        )
        self._ids = self.node("Squeeze", "ids", self.constant([2], np.int64))
        self._mask = self.node("Min", self._ids, self.constant(1, np.int32))

    def constant(self, value: Any, dtype: type[np.generic] = np.float32) -> str:
        weights = self._model.graph.initializer
        array = value.detach().cpu().float().numpy() if isinstance(value, torch.Tensor) else value
        weights.append(numpy_helper.from_array(np.asarray(array, dtype), f"weight{len(weights)}"))
        return str(weights[-1].name)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self._nodes(1, operator, *inputs, **attributes)[0]

    def dense(self, rows: str, weight: torch.Tensor, bias: torch.Tensor) -> str:
        """Apply a linear layer in float32, whatever the encoder's precision."""
        return self.node("Gemm", rows, self.constant(weight), self.constant(bias), transB=1)

    def first_token(self, bert: Any) -> str:
        """Return the encoder's state at [CLS], in float32."""
        states = self._encode(bert, first_only=True)
        return self.node("Cast", self.node("Squeeze", states, self.constant([1], np.int64)), to=TensorProto.FLOAT)

    def mean_token(self, bert: Any) -> str:
        """Return the mean of the encoder's states over the tokens that are not padding, in float32."""
        axis = self.constant([1], np.int64)
        states = self.node("Cast", self._encode(bert, first_only=False), to=TensorProto.FLOAT)
        mask = self.node("Cast", self._mask, to=TensorProto.FLOAT)
        shares = self.node("Unsqueeze", self.node("Div", mask, self.node("ReduceSum", mask, axis)), axis)
        return self.node("Squeeze", self.node("MatMul", shares, states), axis)

    def finish(self, result: str, outputs: int) -> onnx.ModelProto:
        self._model.graph.node.append(helper.make_node("Identity", [result], ["output"]))
        self._model.graph.output.append(_tensor("output", TensorProto.FLOAT, outputs))
        return self._model

    def _encode(self, bert: Any, first_only: bool) -> str:
        states, lengths = self._embed(bert.embeddings)
        for layer in bert.encoder.layer:
            context = self._attend(states, lengths, layer.attention.self)
            if first_only and layer is bert.encoder.layer[-1]:
                first = self.constant([0], np.int64)
                states, context = (self.node("Gather", each, first, axis=1) for each in (states, context))
            states = self._add_and_normalise(context, states, layer.attention.output)
            widen = layer.intermediate.dense
            product = self._multiply(states, widen.weight)
            wide = self.node(ACTIVATIONS[bert.config.hidden_act], product, self._weight(widen.bias), domain=RUNTIME)
            states = self._add_and_normalise(wide, states, layer.output)
        return states

    def _embed(self, embeddings: Any) -> list[str]:
        # Every token is of the first segment, so that segment's vector joins the positions'.
        positions = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        norm = embeddings.LayerNorm
        words, positions, gain, shift = map(
            self._weight, (embeddings.word_embeddings.weight, positions, norm.weight, norm.bias)
        )
        inputs = self.node("Sub", self._ids, self._mask), "", words, positions, "", gain, shift, self._mask
        return self._nodes(2, "EmbedLayerNormalization", *inputs, domain=RUNTIME, epsilon=norm.eps)

    def _attend(self, states: str, lengths: str, attention: Any) -> str:
        parts = attention.query, attention.key, attention.value
        weight, bias = torch.cat([part.weight for part in parts]), self._weight(torch.cat([p.bias for p in parts]))
        projected = self._nodes(3, "Split", self._multiply(states, weight), axis=2)
        heads = attention.num_attention_heads
        return self.node("MultiHeadAttention", *projected, bias, lengths, domain=RUNTIME, num_heads=heads)

    def _add_and_normalise(self, states: str, skipped: str, block: Any) -> str:
        product, norm = self._multiply(states, block.dense.weight), block.LayerNorm
        weights = map(self._weight, (norm.weight, norm.bias, block.dense.bias))
        return self.node("SkipLayerNormalization", product, skipped, *weights, domain=RUNTIME, epsilon=norm.eps)

    def _multiply(self, states: str, weight: torch.Tensor) -> str:
        if self._precision != "int8":
            return self.node("MatMul", states, self._weight(weight.T))
        # Each token has a scale of its own, so batch neighbours change nothing, as they would under ONNX Runtime's
        # dynamic quantisation. Weights keep to 7 bits, because sums of 8-bit products overflow on CPUs without VNNI.
        steps = weight.float().abs().amax(dim=1).clamp(min=1e-12) / 63
        largest = self.node("ReduceMax", self.node("Abs", states), axes=[2])
        scale = self.node("Max", largest, self.constant(1e-12))
        step, zero = self.constant(1 / 127), self.constant(128, np.uint8)
        small = self.node("QuantizeLinear", self.node("Div", states, scale), step, zero)
        packed = self.constant((weight.T / steps).round(), np.int8)
        product = self.node("MatMulIntegerToFloat", small, packed, step, self.constant(steps), zero, domain=RUNTIME)
        return self.node("Mul", product, scale)

    def _weight(self, value: torch.Tensor) -> str:
        return self.constant(value, np.float16 if self._precision == "float16" else np.float32)

    def _nodes(self, outputs: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        nodes = self._model.graph.node
        names = [f"{operator}{len(nodes)}.{number}" for number in range(outputs)]
        nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names


def _tensor(name: str, kind: int, *shape: int | str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, ["batch", *shape])
