"""What Whisper's encoder hears in one phrase, run at the phrase's own length."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor

from grading.cache import cached_model
from grading.onnx_models import open_session, run_exporter

ENCODER_FILE = "encoder.onnx"

# From 16 kHz sound to two rows: the mean of each state over time, and its spread.
Encoder = Callable[[np.ndarray], np.ndarray]


def fetch_encoder() -> Path:
    return cached_model("whisper-base-encoder", _prepare)


@cache
def load_encoder() -> Encoder:
    session = open_session(fetch_encoder() / ENCODER_FILE)
    spectrogram = FeatureExtractor()

    def encode(sound: np.ndarray) -> np.ndarray:
        states = session.run(None, {"spectrogram": spectrogram(sound)[None]})[0]
        return np.stack([states.mean(axis=0), states.std(axis=0)])

    return encode


def _prepare(folder: Path) -> None:
    run_exporter("grading.oral.export", folder / ENCODER_FILE)
