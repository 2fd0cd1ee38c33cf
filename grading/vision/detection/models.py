"""Google's MediaPipe networks (Apache-2.0), taken from their wheel and run on LiteRT."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from grading.runtime.model_cache import cached_model
from grading.runtime.pretrained import MEDIAPIPE_SHA256, MEDIAPIPE_VERSION
from grading.runtime.wheels import unpack_wheel

# Each network's file in the wheel, and the input value that stands for black; white is 1.
NETWORKS = {
    "near_faces": ("face_detection/face_detection_short_range.tflite", -1),
    "far_faces": ("face_detection/face_detection_full_range_sparse.tflite", -1),
    "face_landmarks": ("face_landmark/face_landmark.tflite", 0),
    "iris_landmarks": ("iris_landmark/iris_landmark.tflite", 0),
    "body_landmarks": ("pose_landmark/pose_landmark_full.tflite", 0),
}


@contextmanager
def _no_native_notices() -> Iterator[None]:
    """LiteRT announces its delegate on standard error, and has no setting for that."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class Network:
    """Takes a square RGB picture of `side` pixels and gives each output as a flat array."""

    def __init__(self, file: Path, black: float) -> None:
        self._interpreter = Interpreter(str(file), num_threads=1)
        with _no_native_notices():
            self._interpreter.allocate_tensors()
        self._black = black
        self._lock = threading.Lock()
        (entry,) = self._interpreter.get_input_details()
        self._input = entry["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self.side = int(entry["shape"][1])

    def __call__(self, rgb: np.ndarray) -> list[np.ndarray]:
        values = rgb[None].astype(np.float32) * ((1 - self._black) / 255) + self._black
        with self._lock:
            self._interpreter.set_tensor(self._input, values)
            self._interpreter.invoke()
            return [self._interpreter.get_tensor(index).ravel() for index in self._outputs]


@cache
def network(name: str) -> Network:
    return Network(fetch_models() / f"{name}.tflite", black=NETWORKS[name][1])


def load() -> None:
    """Make each network ready, so that the first recording takes no longer than the rest."""
    for name in NETWORKS:
        loaded = network(name)
        loaded(np.zeros((loaded.side, loaded.side, 3), np.uint8))


def fetch_models() -> Path:
    return cached_model(f"mediapipe-{MEDIAPIPE_VERSION}", _unpack_networks)


def _unpack_networks(folder: Path) -> None:
    files = {f"{name}.tflite": f"mediapipe/modules/{file}" for name, (file, _) in NETWORKS.items()}
    files["LICENSE"] = f"mediapipe-{MEDIAPIPE_VERSION}.dist-info/LICENSE"
    unpack_wheel(f"mediapipe=={MEDIAPIPE_VERSION}", MEDIAPIPE_SHA256, files, folder)
