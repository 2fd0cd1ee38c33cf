"""What Whisper's encoder hears in one phrase, run at the phrase's own length."""

import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from faster_whisper.feature_extractor import FeatureExtractor

from grading.cache import cached_model
from grading.cores import THREADS_PER_CALL

ENCODER_FILE = "encoder.onnx"

# From 16 kHz sound to two rows: the mean of each state over time, and its spread.
Encoder = Callable[[np.ndarray], np.ndarray]


def fetch_encoder() -> Path:
    return cached_model("whisper-base-encoder", _prepare)


@cache
def load_encoder() -> Encoder:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS_PER_CALL
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(
        fetch_encoder() / ENCODER_FILE, options, providers=["CPUExecutionProvider"]
    )
    spectrogram = FeatureExtractor()

    def encode(sound: np.ndarray) -> np.ndarray:
        states = session.run(None, {"spectrogram": spectrogram(sound)[None]})[0]
        return np.stack([states.mean(axis=0), states.std(axis=0)])

    return encode


def _prepare(folder: Path) -> None:
    # In a child, so that an analysis needs no torch.
    command = [sys.executable, "-m", "grading.oral.export", str(folder / ENCODER_FILE)]
    exporter = subprocess.run(command, capture_output=True, text=True, check=False)
    if exporter.returncode:
        raise RuntimeError(exporter.stderr.strip().rpartition("\n")[2] or "exporting was killed")
