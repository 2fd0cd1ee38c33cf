"""Writes Whisper's encoder as int8 ONNX that takes any length. Run as a module: SOURCE FILE.

Its attention goes tile by tile, and never holds a window's 72 MB of scores.
"""

import json
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from grading.runtime.onnx_graph import RUNTIME, Graph, states

# The first two layers hear the microphone and the voice more than the English.
FIRST_LATER_LAYER = 2


class _Graph(Graph):
    def __init__(self, weights: dict[str, np.ndarray], heads: int) -> None:
        super().__init__()
        self._weights = weights
        self._heads = heads

    def stem(self, state: str) -> str:
        for name, stride in (("conv1", 1), ("conv2", 2)):
            state = self.node("Conv", state, *self.weights_of(name), pads=[1, 1], strides=[stride])
            state = self.node("Gelu", state)
        steps = self.node("Shape", state, start=2)
        positions = self.node("Slice", self.weights_of("embed_positions")[0], [0], steps)
        return self.node("Add", self.node("Transpose", state, perm=[0, 2, 1]), positions)

    def layer(self, state: str, name: str) -> str:
        normal = self.normalised(state, f"{name}.self_attn_layer_norm")
        projected = self.linear(normal, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        mixed = self.node("MultiHeadAttention", *projected, domain=RUNTIME, num_heads=self._heads)
        state = self.node("Add", state, *self.linear(mixed, f"{name}.self_attn.out_proj"))
        normal = self.normalised(state, f"{name}.final_layer_norm")
        hidden = self.node("Gelu", *self.linear(normal, f"{name}.fc1"))
        return self.node("Add", state, *self.linear(hidden, f"{name}.fc2"))

    def weights_of(self, part: str) -> list[np.ndarray]:
        names = (f"model.encoder.{part}.{kind}" for kind in ("weight", "bias"))
        return [self._weights[name].astype(np.float32) for name in names if name in self._weights]


def export(source: Path, file: str) -> None:
    config = json.loads((source / "config.json").read_bytes())
    weights = load_file(source / "model.safetensors")
    graph = _Graph(weights, config["encoder_attention_heads"])
    layers = [graph.stem("spectrogram")]
    for index in range(config["encoder_layers"]):
        layers.append(graph.layer(layers[-1], f"layers.{index}"))
    graph.normalised(layers[-1], "layer_norm", output="states")
    graph.node("Concat", *layers[1 + FIRST_LATER_LAYER :], axis=2, output="later_layers")
    graph.save(file, [states("spectrogram")], [states("states"), states("later_layers")])


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2])
