"""The classifiers that Luong, Nguyen and Dinh (2020) and Le et al. (2024) compare, on a window's values."""

import warnings
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from readlevel_train.arrays import Floats, Ints
from readlevel_train.export import OPSET

CLASSIFIERS: dict[str, Callable[[int], Any]] = {
    "tree": lambda rows: DecisionTreeClassifier(min_samples_leaf=min(5, 1 + rows // 50), random_state=0),
    "neighbours": lambda rows: KNeighborsClassifier(min(9, 1 + rows // 10)),
    "mlp": lambda rows: MLPClassifier((64,), alpha=1.0, max_iter=min(500, 30 + 40_000 // rows), random_state=0),
    "forest": lambda _: RandomForestClassifier(min_samples_leaf=2, random_state=0),
    "extra-trees": lambda _: ExtraTreesClassifier(min_samples_leaf=2, random_state=0),
    "svm": lambda _: SVC(C=3, decision_function_shape="ovo"),
}
"""Each is made for a number of training rows."""

SHARPNESS = 4
"""The slope of the sigmoid that turns an SVM's margin into a vote. A margin of 1 is nearly a full vote."""


class Classifier:
    def __init__(self, name: str, values: Floats, levels: Ints, highest: int) -> None:
        self._estimator = CLASSIFIERS[name](len(values))
        self._pipeline = make_pipeline(StandardScaler(), self._estimator)
        with warnings.catch_warnings(
            action="ignore", category=ConvergenceWarning
        ):  # The MLP's few passes are intended.
            self._pipeline.fit(values, levels)
        self._example = values[:1]
        # A row for each class that was seen, with 1 at its level.
        self._spread = np.eye(highest, dtype=np.float32)[self._estimator.classes_ - 1]
        self._bias = np.zeros(highest, dtype=np.float32)
        self._votes = isinstance(self._estimator, SVC)
        if self._votes:
            first, second = map(np.stack, zip(*combinations(self._spread, 2), strict=True))
            self._spread, self._bias = (first - second) / len(first), second.mean(axis=0)

    def graph(self) -> onnx.ModelProto:
        """Return a graph that turns `values` into each level's probability, or for an SVM its share of the votes."""
        from skl2onnx import to_onnx  # No other model needs this package.

        options = {id(self._estimator): {"zipmap": False}}
        opsets = {"": OPSET, "ai.onnx.ml": 3}
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # skl2onnx reads old attributes.
            model: onnx.ModelProto = to_onnx(
                self._pipeline, self._example, "document", options=options, target_opset=opsets
            )
        graph, result = model.graph, model.graph.output[1].name
        constants = {"spread": self._spread, "bias": self._bias}
        graph.node.insert(0, helper.make_node("Identity", ["values"], [graph.input[0].name]))
        graph.input[0].name = "values"
        if self._votes:
            # The graph writes a margin for each pair of levels, but that of a single pair twice, first negated.
            pairs = len(self._spread)
            constants["sharpness"] = SHARPNESS * (np.eye(pairs) if pairs > 1 else np.array([[0], [1]]))
            graph.node.append(helper.make_node("MatMul", [result, "sharpness"], ["margins"]))
            graph.node.append(helper.make_node("Sigmoid", ["margins"], [result := "votes"]))
        graph.node.append(helper.make_node("Gemm", [result, "spread", "bias"], ["output"]))
        graph.initializer.extend(numpy_helper.from_array(v.astype(np.float32), name) for name, v in constants.items())
        del graph.output[:]
        graph.output.append(helper.make_tensor_value_info("output", onnx.TensorProto.FLOAT, [None, len(self._bias)]))
        return model
