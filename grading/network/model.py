"""A trained model: what it predicts, and its one file."""

import hashlib
import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from grading.assessment import SegmentScore
from grading.errors import BadInput
from grading.features import Features
from grading.network.card import CARD_KEY, MODEL_FILE, ModelCard, model_file, read_card
from grading.network.head import SEGMENT_SECONDS, Head, cut_segments, segment_starts
from grading.network.inputs import Inputs
from grading.network.shortfalls import find_shortfalls
from grading.network.threads import torch_threads

# How far from the course's mean a poor or a good picture lies.
EXTREME_SPREADS = 2


@dataclass(frozen=True)
class Prediction:
    probability: float
    segments: tuple[SegmentScore, ...]
    shortfalls: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Model:
    card: ModelCard
    inputs: Inputs
    head: Head

    @torch_threads()
    def predict(self, features: Features) -> Prediction:
        starts = segment_starts(features.rows)
        segments = cut_segments(self.inputs.of(features), starts)
        logits = self.head(segments)
        scores = [
            SegmentScore(start, min(start + SEGMENT_SECONDS, features.media.seconds), round(p, 3))
            for start, p in zip(
                starts.astype(float).tolist(), logits.sigmoid().tolist(), strict=True
            )
        ]
        return Prediction(
            float(logits.mean().sigmoid()),
            tuple(scores),
            find_shortfalls(self.head, self.inputs.names, segments),
        )

    @torch_threads()
    def depends_on_picture(self, features: Features) -> bool:
        """Whether a poor picture and a good one would give different verdicts."""
        table = self.inputs.of(features).masked_fill(self.inputs.from_picture, 0)
        segments = cut_segments(table, segment_starts(features.rows))
        # An input that training never saw has no spread, and can't move.
        movable = self.inputs.from_picture & self.inputs.spread.isfinite()
        logit, good = self.head(segments).mean(), torch.zeros(len(movable))
        for step in torch.eye(len(movable))[movable]:
            good += EXTREME_SPREADS * step * (self.head(segments + step).mean() - logit).sign()
        return bool(self.head(segments - good).mean() < 0 <= self.head(segments + good).mean())

    def save(self, folder: str | PathLike[str]) -> Path:
        file = Path(folder, MODEL_FILE)
        file.parent.mkdir(parents=True, exist_ok=True)
        # An earlier model stays whole until the new one is.
        partial = file.with_suffix(".partial")
        card = {CARD_KEY: json.dumps(self.card.as_dict())}
        partial.write_bytes(save(_tensors(self.inputs, self.head), card))
        return partial.replace(file)


def load_model(path: str | PathLike[str]) -> Model:
    """Read the folder that `cies train` wrote, or the file in it."""
    card = read_card(path)
    try:
        stored = load_file(model_file(path))
        inputs = Inputs.from_tensors(card.signals, stored)
        head = Head(len(inputs.names))
        head.load_state_dict({name: stored[name] for name in head.state_dict()})
        if version_of(inputs, head) != card.version:
            raise ValueError("the weights are not those that the card describes")
    except (SafetensorError, KeyError, RuntimeError, ValueError) as error:
        raise BadInput(path, "This model's file is damaged. Train or copy it again.") from error
    return Model(card, inputs, head.eval().requires_grad_(False))


def version_of(inputs: Inputs, head: Head) -> str:
    digest = hashlib.sha256()
    for name, tensor in sorted(_tensors(inputs, head).items()):
        digest.update(name.encode() + tensor.numpy().tobytes())
    return digest.hexdigest()[:12]


def _tensors(inputs: Inputs, head: Head) -> dict[str, torch.Tensor]:
    return inputs.tensors() | head.state_dict()
