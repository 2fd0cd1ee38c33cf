"""The judge in torch: frozen weights, with low-rank adapters (LoRA) to train.

`transformers` has this network too, but multiplies every token by all 512 relative positions.
"""

import json
from collections.abc import Sequence

import numpy as np
import torch
from safetensors import safe_open
from torch.nn import functional

from grading.content.models.files import download, load_vocabulary
from grading.content.models.positions import relative_positions
from grading.runtime.pretrained import JUDGE_MODEL

RANK = 8
# A lower layer needs no backward pass.
FIRST_ADAPTED_LAYER = 3
ADAPTED = (
    *("attention.self.query_proj", "attention.self.key_proj", "attention.self.value_proj"),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)


class AdaptedJudge:
    def __init__(self, precision: torch.dtype = torch.bfloat16) -> None:
        source = download(JUDGE_MODEL)
        self._config = json.loads((source / "config.json").read_bytes())
        self._precision = precision
        with safe_open(source / "model.safetensors", "pt") as file:
            self._weights = {
                name.removeprefix("deberta."): file.get_tensor(name).to(
                    torch.float32 if "LayerNorm" in name else precision
                )
                for name in file.keys()  # noqa: SIM118
                if "word_embeddings" not in name
            }
        layers = range(FIRST_ADAPTED_LAYER, self._config["num_hidden_layers"])
        names = [f"encoder.layer.{layer}.{part}" for layer in layers for part in ADAPTED]
        self.adapter: dict[str, torch.Tensor] = {}
        for name in (*names, "pooler.dense", "classifier"):
            outputs, inputs = self._weights[f"{name}.weight"].shape
            self.adapter[f"{name}.down"] = (
                torch.randn(RANK, inputs) / inputs**0.5
            ).requires_grad_()
            self.adapter[f"{name}.up"] = torch.zeros(outputs, RANK, requires_grad=True)

    def logits(self, batch: Sequence[Sequence[int]]) -> torch.Tensor:
        lengths = torch.tensor([len(tokens) for tokens in batch])
        longest = int(lengths.max())
        padded = np.array([[*tokens, *[0] * (longest - len(tokens))] for tokens in batch])
        padding = torch.where(torch.arange(longest) < lengths[:, None], 0, -torch.inf)
        positions, rows = relative_positions(longest)
        table = self._weights["encoder.rel_embeddings.weight"][rows].float()
        distances = self._normalised(table, "encoder")
        vectors = torch.from_numpy(load_vocabulary(JUDGE_MODEL).vectors(padded))
        state = self._normalised(vectors, "embeddings")
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            name = f"encoder.layer.{layer}"
            mixed = self._attention(state, name, distances, torch.from_numpy(positions), padding)
            if layer == layers - 1:
                # Only the first token is read from here on.
                state, mixed = state[:, 0], mixed[:, 0]
            state = self._added(state, mixed, f"{name}.attention.output")
            hidden = functional.gelu(self._linear(state, f"{name}.intermediate.dense"))
            state = self._added(state, hidden, f"{name}.output")
        pooled = functional.gelu(self._linear(state, "pooler.dense"))
        return self._linear(pooled, "classifier").float()

    def _attention(
        self,
        state: torch.Tensor,
        name: str,
        distances: torch.Tensor,
        positions: torch.Tensor,
        padding: torch.Tensor,
    ) -> torch.Tensor:
        def by_head(rows: torch.Tensor, part: str) -> torch.Tensor:
            projected = self._linear(rows, f"{name}.attention.self.{part}_proj")
            heads = projected.unflatten(-1, (self._config["num_attention_heads"], -1))
            return heads.transpose(-2, -3).contiguous()

        state = state.to(self._precision)
        queries, keys, values = (by_head(state, part) for part in ("query", "key", "value"))
        positions = positions.expand(*queries.shape[:2], -1, -1)
        by_query = torch.einsum("bhtd,hrd->bhtr", queries, by_head(distances, "key"))
        by_key = torch.einsum("bhtd,hrd->bhtr", keys, by_head(distances, "query"))
        scores = (queries @ keys.mT).float() + by_query.gather(3, positions)
        scores = scores + by_key.gather(3, positions.mT).mT
        scores = scores / (3 * queries.shape[-1]) ** 0.5 + padding[:, None, None]
        return (scores.softmax(-1).to(values.dtype) @ values).transpose(1, 2).flatten(2)

    def _linear(self, state: torch.Tensor, name: str) -> torch.Tensor:
        state = state.to(self._precision)
        result = functional.linear(state, *self._of(name))
        if f"{name}.up" not in self.adapter:
            return result
        down, up = (self.adapter[f"{name}.{way}"].to(self._precision) for way in ("down", "up"))
        return result + state @ down.T @ up.T

    def _added(self, state: torch.Tensor, change: torch.Tensor, name: str) -> torch.Tensor:
        return self._normalised(state + self._linear(change, f"{name}.dense"), name)

    def _normalised(self, state: torch.Tensor, name: str) -> torch.Tensor:
        gain, shift = self._of(f"{name}.LayerNorm")
        return functional.layer_norm(state, gain.shape, gain, shift, self._config["layer_norm_eps"])

    def _of(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
