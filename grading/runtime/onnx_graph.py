"""Writing a transformer's weights as an int8 ONNX graph, in seconds and without torch.

ONNX Runtime's own quantiser gives all of an input one scale, which triples the error. Here each
time step has its own.
"""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

RUNTIME = "com.microsoft"
# Larger weights overflow on processors without VNNI.
LARGEST_WEIGHT = 64
INPUT_STEP, INPUT_ZERO = np.float32(1 / 127), np.uint8(128)


class Graph:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def weights_of(self, part: str) -> list[np.ndarray]:
        """Its weight, and its bias if it has one, in float32."""
        raise NotImplementedError

    def node(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = output or f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def normalised(self, state: str, name: str, **options: Any) -> str:
        return self.node("LayerNormalization", state, *self.weights_of(name), **options)

    def linear(self, state: str, *names: str) -> list[str]:
        """Several layers of one input share its rounding."""
        peaks = self.node("ReduceMax", self.node("Abs", state), [-1])
        rounded = self.node(
            "QuantizeLinear", self.node("Div", state, peaks), INPUT_STEP, INPUT_ZERO
        )
        results = []
        for weight, *bias in map(self.weights_of, names):
            steps = np.abs(weight).max(axis=1) / LARGEST_WEIGHT
            operands = rounded, np.round(weight.T / steps).astype(np.int8)
            product = self.node(
                "MatMulIntegerToFloat", *operands, INPUT_STEP, steps, INPUT_ZERO, domain=RUNTIME
            )
            product = self.node("Mul", product, peaks)
            results.append(self.node("Add", product, *bias) if bias else product)
        return results

    def save(
        self,
        file: str | PathLike[str],
        inputs: Sequence[onnx.ValueInfoProto],
        outputs: Sequence[onnx.ValueInfoProto],
    ) -> None:
        whole = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        onnx.save(helper.make_model(whole, opset_imports=versions, ir_version=9), file)

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def states(name: str) -> onnx.ValueInfoProto:
    """An input or output that holds one sequence."""
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, None])
