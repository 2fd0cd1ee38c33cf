"""How much a dim picture is brightened before anything looks at it."""

import cv2
import numpy as np

from grading.vision.geometry import Box
from grading.vision.view import View

HIGHLIGHT_PERCENTILE = 99.5
INNER_FACE_WIDTHS = 0.55  # eyes, nose and mouth, without the background at the corners
# Highlights below the first level are raised to the second.
DIM_PICTURE_LEVEL, PICTURE_LEVEL = 150, 220
DIM_FACE_LEVEL, FACE_LEVEL = 48, 150
MAX_GAIN = 12.0
# A change of gain changes the whole picture, so it is held until it is this far off.
SLACK = 1.3

SHADOW_LEVELS, SHADOW_GAIN = (3, 48), 5.0
MIN_SHADOW_SHARE = 0.02


def level_at(grey: np.ndarray, percentile: float) -> int:
    """The percentile of a picture's levels, many times faster than by sorting."""
    counts = np.cumsum(cv2.calcHist([grey], [0], None, [256], [0, 256]), dtype=float)
    return int(np.searchsorted(counts, counts[-1] * percentile / 100))


def face_light(view: View, face: Box) -> int:
    inner = view.part(view.recorded_grey, face.widened(INNER_FACE_WIDTHS))
    return level_at(inner, HIGHLIGHT_PERCENTILE) if inner.size else FACE_LEVEL


def exposed(view: View, face: Box | None = None, gain_before: float = 1.0) -> View:
    """The view with the gain that the picture needs, or the face in it if that needs more."""
    light = level_at(view.recorded_thumbnail, HIGHLIGHT_PERCENTILE)
    gain = _gain(light, DIM_PICTURE_LEVEL, PICTURE_LEVEL, gain_before)
    if face and (light := face_light(view, face)) * gain < DIM_FACE_LEVEL * SLACK:
        gain = max(gain, _gain(light, DIM_FACE_LEVEL, FACE_LEVEL, gain_before))
    return view.with_gain(gain_before if 1 / SLACK < gain / gain_before < SLACK else gain)


def into_shadows(view: View) -> View | None:
    """A brighter view, if there are shadows large enough to hide a face."""
    shadows = cv2.inRange(view.grey, *map(np.array, SHADOW_LEVELS))
    if view.gain >= SHADOW_GAIN or cv2.countNonZero(shadows) < MIN_SHADOW_SHARE * shadows.size:
        return None
    return view.with_gain(min(view.gain * SHADOW_GAIN, MAX_GAIN))


def _gain(light: int, dim: int, wanted: int, gain_before: float) -> float:
    # Light that hovers at the limit must not switch the gain on and off.
    limit = dim * (SLACK if gain_before > 1 else 1)
    return min(wanted / max(light, 1), MAX_GAIN) if light < limit else 1.0
