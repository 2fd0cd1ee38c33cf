"""What Whisper's encoder hears in one phrase, run at the phrase's own length."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from onnxruntime import InferenceSession

from grading.cache import cached_model
from grading.device import device_of, falls_back
from grading.onnx_models import open_session, run_exporter

NAME = "oral encoder"
ENCODER_FILE = "encoder.onnx"

# From 16 kHz sound to two rows: the mean of each state over time, and its spread.
Encoder = Callable[[np.ndarray], np.ndarray]

_spectrogram = FeatureExtractor()


def fetch_encoder() -> Path:
    return cached_model("whisper-base-encoder", _prepare)


@falls_back(NAME)
def load_encoder() -> Encoder:
    _session(device_of(NAME))
    return _encode


@falls_back(NAME)
def _encode(sound: np.ndarray) -> np.ndarray:
    states = _session(device_of(NAME)).run(None, {"spectrogram": _spectrogram(sound)[None]})[0]
    return np.stack([states.mean(axis=0), states.std(axis=0)])


@cache
def _session(device: str) -> InferenceSession:
    return open_session(fetch_encoder() / ENCODER_FILE, device)


def _prepare(folder: Path) -> None:
    run_exporter("grading.oral.export", folder / ENCODER_FILE)
