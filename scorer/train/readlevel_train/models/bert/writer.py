"""Collects the nodes and weights of an ONNX graph that reads a tokenizer's ids."""

from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""


class Writer:
    """The graph reads `ids`, which are the tokenizer's plus one, and 0 for padding."""

    def __init__(self, opset: int) -> None:
        standard = helper.make_opsetid("", opset)
        self._model = helper.make_model(
            helper.make_graph([], "bert", [_tensor("ids", TensorProto.INT32, "tokens", 1)], []),
            opset_imports=[standard, helper.make_opsetid(RUNTIME, 1)],
            ir_version=helper.find_min_ir_version_for([standard]),
        )

    def constant(self, value: Any, dtype: type[np.generic] = np.float32) -> str:
        weights = self._model.graph.initializer
        array = value.detach().cpu().float().numpy() if isinstance(value, torch.Tensor) else value
        weights.append(numpy_helper.from_array(np.asarray(array, dtype), f"weight{len(weights)}"))
        return str(weights[-1].name)

    def integers(self, *values: int) -> str:
        """Return a constant list of axes, indices or sizes."""
        return self.constant(values, np.int64)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.outputs(1, operator, *inputs, **attributes)[0]

    def outputs(self, count: int, operator: str, *inputs: str, **attributes: Any) -> list[str]:
        """Add a node that has several outputs."""
        nodes = self._model.graph.node
        names = [f"{operator}{len(nodes)}.{number}" for number in range(count)]
        nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names

    def dense(self, rows: str, weight: torch.Tensor, bias: torch.Tensor) -> str:
        """Apply a linear layer in float32, whatever the encoder's precision."""
        return self.node("Gemm", rows, self.constant(weight), self.constant(bias), transB=1)

    def finish(self, result: str, outputs: int) -> onnx.ModelProto:
        self._model.graph.node.append(helper.make_node("Identity", [result], ["output"]))
        self._model.graph.output.append(_tensor("output", TensorProto.FLOAT, outputs))
        return self._model


def _tensor(name: str, kind: int, *shape: int | str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, ["batch", *shape])
