"""Finds lines of text and reads them, with PaddleOCR's PP-OCRv6 networks (Apache-2.0).

The networks come out of RapidOCR's wheel. That package is not installed, since it asks for the
OpenCV that needs libGL.
"""

import math
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from onnxruntime import InferenceSession

from grading.runtime.model_cache import cached_model
from grading.runtime.onnx_models import open_session
from grading.runtime.pretrained import RAPIDOCR_SHA256, RAPIDOCR_VERSION
from grading.runtime.wheels import unpack_wheel
from grading.vision.geometry import Box

FILES = {
    "detector.onnx": "rapidocr/models/PP-OCRv6_det_small.onnx",
    "recogniser.onnx": "rapidocr/models/PP-OCRv6_rec_small.onnx",
    "LICENSE": f"rapidocr-{RAPIDOCR_VERSION}.dist-info/licenses/LICENSE",
    "MODEL_LICENSES.md": f"rapidocr-{RAPIDOCR_VERSION}.dist-info/licenses/MODEL_LICENSES.md",
}
# The detector's time grows with its pixels. With fewer, small lines run into one another.
MAX_DETECTED_PIXELS = 960 * 544
DETECTOR_STRIDE = 32
TEXT_PROBABILITY, MIN_LINE_PROBABILITY = 0.3, 0.5
# The detector marks a line's core, which grows by this many times its area over its perimeter.
GROWTH = 1.6
LINE_PIXELS = 48  # the recogniser's height
MIN_LINE_WIDTH, MAX_LINE_WIDTH = 16, 4096
# Below these, the recogniser has made letters of an icon or a photo.
MIN_CONFIDENCE, MIN_CONFIDENCE_OF_ONE_SIGN = 0.7, 0.95


def find_lines(rgb: np.ndarray) -> list[Box]:
    height, width = rgb.shape[:2]
    scale = min(1.0, math.sqrt(MAX_DETECTED_PIXELS / (height * width)))
    size = [
        max(round(side * scale / DETECTOR_STRIDE), 1) * DETECTOR_STRIDE for side in (width, height)
    ]
    probability = _run(_session("detector"), rgb, *size)[0]
    marked = (probability > TEXT_PROBABILITY).astype(np.uint8)
    _, labels, cores, _ = cv2.connectedComponentsWithStats(marked, connectivity=4)
    sums = np.bincount(labels.ravel(), probability.ravel())
    across, down = width / size[0], height / size[1]
    lines = []
    for (x, y, w, h, area), total in zip(cores[1:].tolist(), sums[1:], strict=True):
        if min(w, h) > 1 and total >= MIN_LINE_PROBABILITY * area:
            by = GROWTH * w * h / (2 * (w + h))
            grown = Box(
                (x - by) * across, (y - by) * down, (w + 2 * by) * across, (h + 2 * by) * down
            )
            lines.append(grown.within(Box(0, 0, width, height)))
    return lines


def read_line(rgb: np.ndarray) -> str:
    """The text in a picture of one line, or nothing if it is no legible text."""
    if not rgb.size:
        return ""
    width = np.clip(LINE_PIXELS * rgb.shape[1] // rgb.shape[0], MIN_LINE_WIDTH, MAX_LINE_WIDTH)
    steps = _run(_session("recogniser"), rgb, int(width), LINE_PIXELS)
    best = steps.argmax(axis=1)
    # CTC: a character may last several steps, and class 0 stands between two.
    begins = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
    text = " ".join("".join(_alphabet()[index] for index in best[begins]).split())
    needed = MIN_CONFIDENCE if len(text) > 1 else MIN_CONFIDENCE_OF_ONE_SIGN
    return text if text and steps[begins, best[begins]].mean() >= needed else ""


def load() -> None:
    for name in ("detector", "recogniser"):
        _session(name)


def _run(session: InferenceSession, rgb: np.ndarray, width: int, height: int) -> np.ndarray:
    shrinks = height < rgb.shape[0]
    resized = cv2.resize(
        rgb, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    )
    blue_first = resized.transpose(2, 0, 1)[None, ::-1]
    return session.run(None, {"x": blue_first.astype(np.float32) / 127.5 - 1})[0][0]


@cache
def _alphabet() -> list[str]:
    listed = _session("recogniser").get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.rstrip("\n").split("\n"), " "]


@cache
def _session(name: str) -> InferenceSession:
    return open_session(cached_model(f"rapidocr-{RAPIDOCR_VERSION}", _unpack) / f"{name}.onnx")


def _unpack(folder: Path) -> None:
    unpack_wheel(f"rapidocr=={RAPIDOCR_VERSION}", RAPIDOCR_SHA256, FILES, folder)
