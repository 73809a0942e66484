"""Makes the matrix products of an exported graph run in 8 bits, with ranges that are fixed at export.

The graph gains only QuantizeLinear and DequantizeLinear nodes. On a CPU, ONNX Runtime fuses them into integer
products. Elsewhere they round the same way around a float product. A row's output does not depend on its batch.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from readlevel_train.export import SMALLEST_PACKED

Feed = Mapping[str, NDArray[Any]]

LARGEST_WEIGHT = 63
"""Seven bits. With eight, a CPU without VNNI would overflow as it adds two products."""
CLIPPED = 1e-5
"""The share of the sample's values that may lie outside a range."""


def products(model: onnx.ModelProto, sample: Iterable[Feed]) -> onnx.ModelProto:
    """Quantize each MatMul with a large constant matrix, for inputs like those of `sample`, and return the model."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if np.prod(tensor.dims) >= SMALLEST_PACKED}
    producers = {output: node for node in graph.node for output in node.output}
    sources = {
        node.output[0]: _source(node.input[0], producers)
        for node in graph.node
        if node.op_type == "MatMul" and node.input[1] in weights
    }
    if not sources:
        return model
    ranges = _ranges(model, sorted({source for source, _ in sources.values()}), sample)
    nodes = []
    for node in graph.node:
        if node.output[0] in sources:
            source, copies = sources[node.output[0]]
            nodes += _round_input(graph, node, source, copies, ranges[source])
            nodes.append(_round_weights(graph, weights[node.input[1]]))
        nodes.append(node)
    moved = [copy.output[0] for _, copies in sources.values() for copy in copies]
    graph.ClearField("node")
    graph.node.extend(node for node in nodes if node.output[0] not in moved)
    return model


def _source(name: str, producers: Mapping[str, onnx.NodeProto]) -> tuple[str, list[onnx.NodeProto]]:
    """Return the tensor to round, and the nodes that then only copy it, which is cheaper in 8 bits."""
    join = producers.get(name)
    parts = [producers.get(part) for part in join.input] if join and join.op_type == "Concat" else []
    slices = [part for part in parts if part and part.op_type == "Slice"]
    if join and slices == parts and len({each.input[0] for each in slices}) == 1:
        return slices[0].input[0], [*slices, join]
    return name, []


def _ranges(model: onnx.ModelProto, names: Sequence[str], sample: Iterable[Feed]) -> dict[str, tuple[float, float]]:
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    session = onnxruntime.InferenceSession(probe.SerializeToString())
    runs = [session.run(names, dict(feed)) for feed in sample]
    ranges = {}
    for name, values in zip(names, zip(*runs, strict=True), strict=True):
        low, high = np.quantile(np.concatenate([each.ravel() for each in values]), [CLIPPED, 1 - CLIPPED])
        ranges[name] = min(low, 0), max(high, 1e-6)
    return ranges


def _round_input(
    graph: onnx.GraphProto,
    product: onnx.NodeProto,
    source: str,
    copies: Sequence[onnx.NodeProto],
    bounds: tuple[float, float],
) -> list[onnx.NodeProto]:
    """Return the nodes that round a product's input, and make the product read their result."""
    name, (low, high) = product.output[0], bounds
    scale = (high - low) / 255
    grid = [
        _constant(graph, f"{name}.scale", np.float32(scale)),
        _constant(graph, f"{name}.zero", np.uint8(round(-low / scale))),
    ]
    nodes = [helper.make_node("QuantizeLinear", [source, *grid], [f"{name}.{source}"])]
    rounded = {source, *(copy.output[0] for copy in copies)}
    for copy in copies:
        inputs = [f"{name}.{each}" if each in rounded else each for each in copy.input]
        nodes.append(helper.make_node(copy.op_type, inputs, [f"{name}.{copy.output[0]}"]))
        nodes[-1].attribute.extend(copy.attribute)
    product.input[0] = f"{name}.rounded"
    return [*nodes, helper.make_node("DequantizeLinear", [nodes[-1].output[0], *grid], [product.input[0]])]


def _round_weights(graph: onnx.GraphProto, tensor: onnx.TensorProto) -> onnx.NodeProto:
    """Replace a matrix by whole numbers with a scale for each column, and return the node that restores it."""
    weights, name = numpy_helper.to_array(tensor), tensor.name
    scale = np.maximum(np.abs(weights).max(axis=0), 1e-12) / LARGEST_WEIGHT
    graph.initializer.remove(tensor)
    parts = {"int8": np.rint(weights / scale).astype(np.int8), "scale": scale, "zero": np.zeros(len(scale), np.int8)}
    inputs = [_constant(graph, f"{name}.{part}", values) for part, values in parts.items()]
    return helper.make_node("DequantizeLinear", inputs, [name], axis=1)


def _constant(graph: onnx.GraphProto, name: str, values: Any) -> str:
    graph.initializer.append(numpy_helper.from_array(np.asarray(values), name))
    return name
