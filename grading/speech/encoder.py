"""Whisper's encoder on the processor, for the transcript's windows and the oral scores' phrases."""

from functools import cache
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from onnxruntime import InferenceSession

from grading.cache import cached_model
from grading.onnx_models import open_session, run_exporter

ENCODER_FILE = "encoder.onnx"
WINDOW_FRAMES = 3000

_spectrogram = FeatureExtractor()


@cache
def load_encoder() -> InferenceSession:
    return open_session(cached_model("whisper-base-encoder-int8", _prepare) / ENCODER_FILE)


def window_spectrogram(sound: np.ndarray) -> np.ndarray:
    """Filled up with silence to the 30 seconds that the decoder was trained on."""
    padded = np.pad(sound, (0, _spectrogram.n_samples - len(sound)))
    return np.ascontiguousarray(_spectrogram(padded)[None, :, :WINDOW_FRAMES])


def window_states(sound: np.ndarray) -> np.ndarray:
    return _run("states", window_spectrogram(sound))


def later_layers(sound: np.ndarray) -> np.ndarray:
    """Their states side by side, heard at the sound's own length."""
    return _run("later_layers", _spectrogram(sound)[None])


def _run(output: str, spectrogram: np.ndarray) -> np.ndarray:
    return load_encoder().run([output], {"spectrogram": spectrogram})[0][0]


def _prepare(folder: Path) -> None:
    run_exporter("grading.speech.encoder_graph", folder / ENCODER_FILE)
