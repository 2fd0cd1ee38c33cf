"""Whisper's encoder on the processor, for the transcript's windows and the oral scores' phrases."""

from functools import cache
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from onnxruntime import InferenceSession, RunOptions

from grading.runtime.model_cache import cached_model
from grading.runtime.onnx_models import open_session, run_exporter
from grading.runtime.pretrained import SPEECH_MODEL

ENCODER_FILE = "encoder.onnx"
WINDOW_FRAMES = 3000

_spectrogram = FeatureExtractor()


@cache
def load_encoder() -> InferenceSession:
    folder = cached_model(f"{SPEECH_MODEL.cache_name}-encoder-int8", _prepare)
    return open_session(folder / ENCODER_FILE)


def window_spectrogram(sound: np.ndarray) -> np.ndarray:
    """Filled up with silence to the 30 seconds that the decoder was trained on."""
    padded = np.pad(sound, (0, _spectrogram.n_samples - len(sound)))
    return np.ascontiguousarray(_spectrogram(padded)[None, :, :WINDOW_FRAMES])


def window_states(sound: np.ndarray) -> np.ndarray:
    options = RunOptions()
    # The decoder comes next, and needs the memory.
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    return _run("states", window_spectrogram(sound), options)


def later_layers(sound: np.ndarray) -> np.ndarray:
    """Their states side by side, heard at the sound's own length."""
    return _run("later_layers", _spectrogram(sound)[None])


def _run(output: str, spectrogram: np.ndarray, options: RunOptions | None = None) -> np.ndarray:
    # A copy, since the result itself would pin its part of the session's memory.
    return load_encoder().run([output], {"spectrogram": spectrogram}, options)[0][0].copy()


def _prepare(folder: Path) -> None:
    run_exporter("grading.speech.transcription.encoder_graph", folder / ENCODER_FILE)
