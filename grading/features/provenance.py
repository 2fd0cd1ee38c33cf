"""What made each part of a recording's features, so that old and new ones are never mixed."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from grading.registry import Channel
from grading.runtime.pretrained import (
    BACKBONE,
    LARGER_SPEECH_MODEL,
    MEDIAPIPE_VERSION,
    RAPIDOCR_VERSION,
    SENTENCE_MODEL,
    SPEECH_MODEL,
    named_speech_model,
)

CHANNELS: tuple[Channel, ...] = get_args(Channel)
# The model and version of each part, by the part's name.
MadeBy = dict[str, str]


@dataclass(frozen=True)
class Part:
    model: object
    # Raise it when a change of the code gives values that cannot be compared with stored ones.
    version: int
    # These are analysed again when the part changes.
    channels: tuple[Channel, ...]
    # A course model's inputs that rest on it. `None` stands for all inputs of those channels.
    inputs: tuple[str, ...] | None = None

    def __str__(self) -> str:
        return f"{self.model} v{self.version}"


_ORAL_SCORES = ("fluency", "rhythm", "pronunciation", "expressiveness")
PARTS = {
    "presenter": Part(f"mediapipe-{MEDIAPIPE_VERSION}", 1, ("picture",)),
    "slides": Part(f"rapidocr-{RAPIDOCR_VERSION}", 1, ("picture",), ("slides",)),
    "voice": Part("silero-vad", 1, ("sound",)),
    "transcript": Part(SPEECH_MODEL, 2, ("sound",), ("words", "syllable_rate", "word_confidence")),
    # It reads the draft and the encoder of `SPEECH_MODEL`, so raise it when that model changes.
    "oral": Part("oral-scorer", 1, ("sound",), _ORAL_SCORES),
    "embeddings": Part(BACKBONE, 1, ("picture", "sound"), ("picture", "sound")),
    # Made from the stored words and slides, so no channel is decoded for it.
    "sentences": Part(SENTENCE_MODEL, 1, ()),
}
# Of the features, plans and course models that were stored before any recorded its parts.
RELEASED_PARTS: MadeBy = {
    "presenter": "mediapipe-0.10.21 v1",
    "voice": "silero-vad v1",
    "transcript": "openai/whisper-base@e37978b90ca9 v1",
    "oral": "oral-scorer v1 348753896289",
    "embeddings": "timm/resnet50.a1_in1k@767268603ca0 v1",
}
# In the order of those models' weights.
RELEASED_INPUTS = (
    *("picture", "sound", "presenter_visible", "facing_camera", "eyes_on_script", "yaw", "pitch"),
    *("motion", "gesturing", "speech", "pause", "hesitation", "quiet_in_speech", "words"),
    *("syllable_rate", "word_confidence", "pitch_spread", "loudness_spread"),
    *("fluency", "rhythm", "pronunciation", "expressiveness"),
)


def part_versions() -> MadeBy:
    made_by = {name: str(part) for name, part in PARTS.items()}
    # A GPU's larger default is not named, so that machines with and without one agree.
    made_by["transcript"] += f" {named_speech_model() or LARGER_SPEECH_MODEL}"
    return made_by


def stamp(made_by: Mapping[str, str]) -> str:
    """Stored beside features, it lets a query find those that are out of date."""
    return hashlib.sha256(json.dumps(made_by, sort_keys=True).encode()).hexdigest()[:12]
