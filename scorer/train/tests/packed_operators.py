"""Runs a GPU graph on the CPU, with NumPy in place of the operators that only the CUDA provider has.

They follow ONNX Runtime's documentation of them, and check the shapes and types that its kernels check.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper


def remove_padding(states: Any, lengths: Any) -> list[Any]:
    batch, tokens, _ = states.shape
    assert (states.dtype, lengths.dtype, lengths.shape) == (np.float16, np.int32, (batch,))
    is_token = np.arange(tokens) < lengths[:, None]
    offsets = np.argsort(~is_token, axis=None, kind="stable").reshape(batch, tokens)
    integers = offsets, np.append(0, lengths.cumsum()), lengths.max(keepdims=True)
    return [states[is_token], *(each.astype(np.int32) for each in integers)]


def restore_padding(rows: Any, offsets: Any) -> list[Any]:
    padded = np.zeros((offsets.size, rows.shape[1]), rows.dtype)
    padded[offsets.ravel()[: len(rows)]] = rows
    return [padded.reshape(*offsets.shape, -1)]


def packed_attention(rows: Any, weight: Any, bias: Any, offsets: Any, bounds: Any, *, num_heads: int) -> list[Any]:
    count, hidden = rows.shape
    assert (weight.shape, bias.shape) == ((hidden, 3 * hidden), (3 * hidden,))
    assert (offsets.ndim, bounds.shape, bounds[-1]) == (2, (len(offsets) + 1,), count)
    assert [each.dtype for each in (rows, weight, bias, offsets, bounds)] == 3 * [np.float16] + 2 * [np.int32]
    projected = (rows.astype(np.float32) @ weight + bias).reshape(count, 3, num_heads, -1)
    contexts = []
    for start, end in pairwise(bounds):
        query, key, value = projected[start:end].transpose(1, 2, 0, 3)
        shares = np.exp(query @ key.swapaxes(1, 2) / np.sqrt(hidden / num_heads))
        contexts.append((shares / shares.sum(axis=2, keepdims=True) @ value).swapaxes(0, 1).reshape(-1, hidden))
    return [np.concatenate(contexts).astype(np.float16)]


OPERATORS: dict[str, Callable[..., list[Any]]] = {
    "RemovePadding": remove_padding,
    "RestorePadding": restore_padding,
    "PackedAttention": packed_attention,
}


def run(graph: bytes, inputs: dict[str, Any]) -> Any:
    """Return the graph's output. Every other operator runs alone in ONNX Runtime."""
    model = onnx.load_from_string(graph)
    values = inputs | {weight.name: numpy_helper.to_array(weight) for weight in model.graph.initializer}
    for node in model.graph.node:
        given = {name: values[name] for name in node.input if name}
        if node.op_type in OPERATORS:
            attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
            outputs = OPERATORS[node.op_type](*given.values(), **attributes)
        else:
            outputs = _run_alone(node, given, model)
        values |= zip(node.output, outputs, strict=True)
    return values["output"]


def _run_alone(node: onnx.NodeProto, given: dict[str, Any], whole: onnx.ModelProto) -> Any:
    inputs = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), value.shape)
        for name, value in given.items()
    ]
    graph = helper.make_graph([node], "node", inputs, [helper.make_empty_tensor_value_info(n) for n in node.output])
    model = helper.make_model(graph, opset_imports=whole.opset_import, ir_version=whole.ir_version)
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, given)
