"""Writes Whisper's encoder as int8 ONNX that takes any length. Run as a module: SOURCE FILE.

ONNX Runtime's own quantiser gives all of an input one scale, which triples the error. Here each
time step has its own. Its attention goes tile by tile, and never holds a window's 72 MB of scores.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

RUNTIME = "com.microsoft"
# The first two layers hear the microphone and the voice more than the English.
FIRST_LATER_LAYER = 2
# Larger weights overflow on processors without VNNI.
LARGEST_WEIGHT = 64
INPUT_STEP, INPUT_ZERO = np.float32(1 / 127), np.uint8(128)


class _Graph:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self, weights: dict[str, np.ndarray], heads: int) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = weights
        self._heads = heads

    def node(self, kind: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = output or f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def stem(self, state: str) -> str:
        for name, stride in (("conv1", 1), ("conv2", 2)):
            state = self.node("Conv", state, *self._of(name), pads=[1, 1], strides=[stride])
            state = self.node("Gelu", state)
        steps = self.node("Shape", state, start=2)
        positions = self.node("Slice", self._of("embed_positions")[0], [0], steps)
        return self.node("Add", self.node("Transpose", state, perm=[0, 2, 1]), positions)

    def layer(self, state: str, name: str) -> str:
        normal = self.normalised(state, f"{name}.self_attn_layer_norm")
        projected = self._linear(normal, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        mixed = self.node("MultiHeadAttention", *projected, domain=RUNTIME, num_heads=self._heads)
        state = self.node("Add", state, *self._linear(mixed, f"{name}.self_attn.out_proj"))
        normal = self.normalised(state, f"{name}.final_layer_norm")
        hidden = self.node("Gelu", *self._linear(normal, f"{name}.fc1"))
        return self.node("Add", state, *self._linear(hidden, f"{name}.fc2"))

    def normalised(self, state: str, name: str, output: str = "") -> str:
        return self.node("LayerNormalization", state, *self._of(name), output=output)

    def _linear(self, state: str, *names: str) -> list[str]:
        peaks = self.node("ReduceMax", self.node("Abs", state), [-1])
        rounded = self.node(
            "QuantizeLinear", self.node("Div", state, peaks), INPUT_STEP, INPUT_ZERO
        )
        results = []
        for weight, *bias in map(self._of, names):
            steps = np.abs(weight).max(axis=1) / LARGEST_WEIGHT
            operands = rounded, np.round(weight.T / steps).astype(np.int8)
            product = self.node(
                "MatMulIntegerToFloat", *operands, INPUT_STEP, steps, INPUT_ZERO, domain=RUNTIME
            )
            product = self.node("Mul", product, peaks)
            results.append(self.node("Add", product, *bias) if bias else product)
        return results

    def _of(self, part: str) -> list[np.ndarray]:
        """Its weight, and its bias if it has one."""
        names = (f"model.encoder.{part}.{kind}" for kind in ("weight", "bias"))
        return [self._weights[name].astype(np.float32) for name in names if name in self._weights]

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def export(source: Path, file: str) -> None:
    config = json.loads((source / "config.json").read_text())
    weights = load_file(source / "model.safetensors")
    graph = _Graph(weights, config["encoder_attention_heads"])
    states = [graph.stem("spectrogram")]
    for index in range(config["encoder_layers"]):
        states.append(graph.layer(states[-1], f"layers.{index}"))
    graph.normalised(states[-1], "layer_norm", output="states")
    graph.node("Concat", *states[1 + FIRST_LATER_LAYER :], axis=2, output="later_layers")
    spectrogram, *outputs = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, None, None])
        for name in ("spectrogram", "states", "later_layers")
    )
    whole = helper.make_graph(graph.nodes, "encoder", [spectrogram], outputs, graph.constants)
    versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
    onnx.save(helper.make_model(whole, opset_imports=versions, ir_version=9), file)


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2])
