"""Converts a published text model. Run as a module: SOURCE FOLDER_OR_GRAPH [ADAPTER].

A graph takes its tokens' vectors, so their table of 250,000 rows stays on the disk.
"""

import base64
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper
from safetensors import safe_open
from safetensors.numpy import load_file
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from grading.content.models.vocabulary import PIECES_FILE, TABLE_FILE
from grading.runtime.onnx_graph import RUNTIME, Graph, states


class _Bert(Graph):
    PROJECTIONS = ("query", "key", "value")

    def __init__(self, source: Path, adapter: dict[str, np.ndarray]) -> None:
        super().__init__()
        self.config = json.loads((source / "config.json").read_bytes())
        self.heads = self.config["num_attention_heads"]
        self._file = safe_open(source / "model.safetensors", "numpy")
        self._names = {name.removeprefix("deberta."): name for name in self._file.keys()}  # noqa: SIM118
        self._adapter = adapter

    def weights_of(self, part: str) -> list[np.ndarray]:
        names = (self._names.get(f"{part}.{kind}") for kind in ("weight", "bias"))
        weight, *bias = (self._file.get_tensor(name).astype(np.float32) for name in names if name)
        if f"{part}.up" in self._adapter:
            up, down = (self._adapter[f"{part}.{way}"].astype(np.float32) for way in ("up", "down"))
            weight += up @ down
        return [weight, *bias]

    def write(self, file: Path) -> None:
        places, kinds = (
            self.weights_of(f"embeddings.{table}_embeddings")[0]
            for table in ("position", "token_type")
        )
        length = self.node("Shape", "tokens", start=1, end=2)
        state = self.node("Add", "tokens", self.node("Slice", places + kinds[0], [0], length))
        self.node("Identity", self.layers(state), output="states")
        self.save(file, [states("tokens")], [states("states")])

    def layers(self, state: str) -> str:
        epsilon = self.config["layer_norm_eps"]

        def added(state: str, change: str, name: str) -> str:
            total = self.node("Add", state, *self.linear(change, f"{name}.dense"))
            return self.normalised(total, f"{name}.LayerNorm", epsilon=epsilon)

        state = self.normalised(state, "embeddings.LayerNorm", epsilon=epsilon)
        for index in range(self.config["num_hidden_layers"]):
            name = f"encoder.layer.{index}"
            projections = [f"{name}.attention.self.{part}" for part in self.PROJECTIONS]
            mixed = self.attention(self.linear(state, *projections), projections)
            state = added(state, mixed, f"{name}.attention.output")
            hidden = self.node("Gelu", *self.linear(state, f"{name}.intermediate.dense"))
            state = added(state, hidden, f"{name}.output")
        return state

    def attention(self, projected: list[str], names: list[str]) -> str:
        return self.node("MultiHeadAttention", *projected, domain=RUNTIME, num_heads=self.heads)


class _Deberta(_Bert):
    PROJECTIONS = ("query_proj", "key_proj", "value_proj")

    def write(self, file: Path) -> None:
        self._positions = self.node("Expand", "positions", [self.heads, 1, 1])
        self._mirrored = self.node("Transpose", self._positions, perm=[0, 2, 1])
        first = self.node("Slice", self.layers("tokens"), [0], [1], [1])
        pooled = self.node("Gelu", self._exact(first, "pooler.dense"))
        self.node("Identity", self._exact(pooled, "classifier"), output="logits")
        indices = [
            helper.make_tensor_value_info(name, TensorProto.INT64, shape)
            for name, shape in (("positions", [None, None]), ("first_row", [1]), ("end_row", [1]))
        ]
        self.save(file, [states("tokens"), *indices], [states("logits")])

    def attention(self, projected: list[str], names: list[str]) -> str:
        """A query also meets its distance from each key, and a key its distance from each query."""
        (queries, keys, _), (to_query, to_key, _) = projected, names
        scale = (3 * self.config["hidden_size"] / self.heads) ** -0.5
        by_query = self._against_distances(queries, to_key, self._positions, scale)
        by_key = self._against_distances(keys, to_query, self._mirrored, scale)
        bias = self.node("Add", by_query, self.node("Transpose", by_key, perm=[0, 2, 1]))
        inputs = *projected, "", "", self.node("Unsqueeze", bias, [0])
        return self.node(
            "MultiHeadAttention", *inputs, domain=RUNTIME, num_heads=self.heads, scale=scale
        )

    def _against_distances(self, state: str, projection: str, positions: str, scale: float) -> str:
        (table,) = self.weights_of("encoder.rel_embeddings")
        gain, shift = self.weights_of("encoder.LayerNorm")
        spread = np.sqrt(table.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        table = (table - table.mean(axis=1, keepdims=True)) / spread * gain + shift
        weight, bias = self.weights_of(projection)
        table = (scale * (table @ weight.T + bias)).reshape(len(table), self.heads, -1)
        in_use = self.node("Slice", table.transpose(1, 2, 0), "first_row", "end_row", [2])
        by_head = self.node("Reshape", state, [-1, *table.shape[1:]])
        scores = self.node("MatMul", self.node("Transpose", by_head, perm=[1, 0, 2]), in_use)
        return self.node("GatherElements", scores, positions, axis=2)

    def _exact(self, state: str, name: str) -> str:
        weight, bias = self.weights_of(name)
        return self.node("Add", self.node("MatMul", state, weight.T), bias)


def write_graph(source: Path, file: Path, adapter: Path | None = None) -> None:
    is_bert = json.loads((source / "config.json").read_bytes())["model_type"] == "bert"
    (_Bert if is_bert else _Deberta)(source, load_file(adapter) if adapter else {}).write(file)


def write_vocabulary(source: Path, folder: Path) -> None:
    (folder / PIECES_FILE).write_bytes(_as_sentencepiece(source / "tokenizer.json"))
    with safe_open(source / "model.safetensors", "numpy") as weights:
        name = next(name for name in weights.keys() if "word_embeddings" in name)  # noqa: SIM118
        np.save(folder / TABLE_FILE, weights.get_tensor(name).astype(np.float16, copy=False))


def _as_sentencepiece(file: Path) -> bytes:
    """The `tokenizers` library takes several times the memory for the same pieces."""
    tokenizer: dict[str, Any] = json.loads(file.read_bytes())
    special = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    kinds = dict.fromkeys(special, "CONTROL") | {tokenizer["model"]["unk_id"]: "UNKNOWN"}
    model = ModelProto()
    for index, (piece, score) in enumerate(tokenizer["model"]["vocab"]):
        model.pieces.add(piece=piece, score=score, type=kinds.get(index, "NORMAL"))
    steps = tokenizer["normalizer"].get("normalizers", [tokenizer["normalizer"]])
    rules = next(step["precompiled_charsmap"] for step in steps if step["type"] == "Precompiled")
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(rules)
    return model.SerializeToString()


if __name__ == "__main__":
    source, target, *adapter = map(Path, sys.argv[1:])
    if target.is_dir():
        write_vocabulary(source, target)
    else:
        write_graph(source, target, *adapter)
