"""Whisper's encoder on the processor, for the transcript's windows and the oral scores' phrases."""

from functools import cache, partial
from pathlib import Path

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from onnxruntime import InferenceSession, RunOptions

from grading.media.sound import SAMPLE_RATE
from grading.runtime.model_cache import cached_model
from grading.runtime.onnx_models import open_session, run_exporter
from grading.runtime.pretrained import SPEECH_MODEL, HubModel
from grading.speech.transcription.whisper import download_whisper

ENCODER_FILE = "encoder.onnx"
FRAMES_PER_SECOND = 100
# What the decoder was trained on.
FULL_WINDOW_SECONDS = 30
MEL_BANDS = 80

_extractor = cache(FeatureExtractor)


@cache
def load_encoder(model: HubModel) -> InferenceSession:
    folder = cached_model(f"{model.cache_name}-encoder-int8", partial(_prepare, model))
    return open_session(folder / ENCODER_FILE)


def window_spectrogram(
    sound: np.ndarray, seconds: int = FULL_WINDOW_SECONDS, bands: int = MEL_BANDS
) -> np.ndarray:
    """Filled up with silence to that length."""
    padded = np.pad(sound, (0, seconds * SAMPLE_RATE - len(sound)))
    return np.ascontiguousarray(_extractor(bands)(padded)[None, :, : seconds * FRAMES_PER_SECOND])


def window_states(spectrogram: np.ndarray, model: HubModel = SPEECH_MODEL) -> np.ndarray:
    options = RunOptions()
    # The decoder comes next, and needs the memory.
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    return _run(model, "states", spectrogram, options)


def later_layers(sound: np.ndarray) -> np.ndarray:
    """Their states side by side, heard at the sound's own length."""
    return _run(SPEECH_MODEL, "later_layers", _extractor(MEL_BANDS)(sound)[None])


def _run(
    model: HubModel, output: str, spectrogram: np.ndarray, options: RunOptions | None = None
) -> np.ndarray:
    # A copy, since the result itself would pin its part of the session's memory.
    return load_encoder(model).run([output], {"spectrogram": spectrogram}, options)[0][0].copy()


def _prepare(model: HubModel, folder: Path) -> None:
    exporter = "grading.speech.transcription.encoder_graph"
    run_exporter(exporter, download_whisper(model), folder / ENCODER_FILE)
