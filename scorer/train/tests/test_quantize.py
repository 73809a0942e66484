import numpy as np
import onnxruntime
import torch
from readlevel_train import export, quantize
from readlevel_train.models.layers import Convolution
from torch import nn


def test_a_quantized_graph_is_near_its_original_whatever_the_batch(tmp_path) -> None:
    torch.manual_seed(0)
    layers = [nn.Embedding(50, 16), nn.Flatten(2), Convolution(64, 64, 3, dilation=2), nn.ReLU(), nn.Linear(64, 96)]
    module = nn.Sequential(*layers)
    ids = np.random.default_rng(0).integers(50, size=(200, 9, 4), dtype=np.int32)
    graph = quantize.products(export.to_onnx(module, 4, per_token=True), [{"ids": ids[8:]}]).SerializeToString()

    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / "fused.onnx")
    session = onnxruntime.InferenceSession(graph, options)
    assert (tmp_path / "fused.onnx").read_bytes().count(b'"\x14MatMulIntegerToFloat') == 2
    together = session.run(None, {"ids": ids[:8]})[0]
    np.testing.assert_array_equal(together[:1], session.run(None, {"ids": ids[:1]})[0])
    np.testing.assert_allclose(together, module(torch.from_numpy(ids[:8])).detach().numpy(), atol=0.03)

    # A GPU runs the nodes as they are written.
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    unfused = onnxruntime.InferenceSession(graph, options).run(None, {"ids": ids[:8]})[0]
    assert np.abs(unfused - together).mean() < 1e-4
