"""What the CPU's and the GPU's graphs of a BERT encoder share: the embeddings, the order of the layers and the pooling.

A graph is written node by node. Tracing and then fusing by pattern gives the same operators only while the patterns
match the installed transformers, and falls back to slow ones silently when they do not.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
import torch
from onnx import TensorProto

from readlevel_train.models.bert.writer import RUNTIME, Writer

ACTIVATIONS = {"gelu": "none", "gelu_new": "tanh", "gelu_pytorch_tanh": "tanh"}
"""The approximation of GELU that each `hidden_act` stands for."""


class Encoder(Writer, ABC):
    """Writes a BertModel. Between the layers, the states are a matrix with a row for each token."""

    opset: ClassVar[int]
    dtype: ClassVar[type[np.generic]]

    def __init__(self, bert: Any) -> None:
        super().__init__(self.opset)
        self._layers = bert.encoder.layer
        self._approximation = ACTIVATIONS[bert.config.hidden_act]
        ids = self.node("Squeeze", "ids", self.integers(2))
        self._mask = self.node("Min", ids, self.constant(1, np.int32))
        self._embedded, self._lengths = self._embed(self.node("Sub", ids, self._mask), bert.embeddings)

    def first_token(self) -> str:
        """Return the encoder's state at [CLS], in float32."""
        return self.node("Cast", self._encode(first_only=True), to=TensorProto.FLOAT)

    def mean_token(self) -> str:
        """Return the mean of the encoder's states over the tokens that are not padding, in float32."""
        axis = self.integers(1)
        states = self.node("Cast", self._to_sentences(self._encode(first_only=False)), to=TensorProto.FLOAT)
        mask = self.node("Cast", self._mask, to=TensorProto.FLOAT)
        shares = self.node("Unsqueeze", self.node("Div", mask, self.node("ReduceSum", mask, axis)), axis)
        return self.node("Squeeze", self.node("MatMul", shares, states), axis)

    def _encode(self, first_only: bool) -> str:
        states = self._to_rows(self._embedded)
        for layer in self._layers:
            narrow = first_only and layer is self._layers[-1]
            context = self._attend(states, layer.attention.self, narrow)
            states = self._first_rows(states) if narrow else states
            states = self._finish_layer(context, states, layer)
        return states

    def _embed(self, ids: str, embeddings: Any) -> list[str]:
        # Every token is of the first segment, so that segment's vector joins the positions'.
        positions = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        norm = embeddings.LayerNorm
        words, positions, gain, shift = map(
            self._weight, (embeddings.word_embeddings.weight, positions, norm.weight, norm.bias)
        )
        inputs = ids, "", words, positions, "", gain, shift, self._mask
        return self.outputs(2, "EmbedLayerNormalization", *inputs, domain=RUNTIME, epsilon=norm.eps)

    def _weight(self, value: torch.Tensor) -> str:
        return self.constant(value, self.dtype)

    @abstractmethod
    def _to_rows(self, sentences: str) -> str:
        """Turn states of the shape (batch, tokens, hidden) into rows."""

    @abstractmethod
    def _to_sentences(self, rows: str) -> str:
        """Undo `_to_rows`."""

    @abstractmethod
    def _first_rows(self, rows: str) -> str:
        """Return the row of each sentence's first token."""

    @abstractmethod
    def _attend(self, states: str, attention: Any, first_only: bool) -> str:
        """Return the attention's context for every row, or for the first rows only."""

    @abstractmethod
    def _finish_layer(self, context: str, states: str, layer: Any) -> str:
        """Apply what follows the attention: its output layer, then the feed-forward block."""
