"""What is wrong with the picture at one look, and over the looks of a recording."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from grading import spans
from grading.media.condition import Condition
from grading.vision.exposure import DIM_FACE_LEVEL, face_light, level_at
from grading.vision.geometry import Box, resized
from grading.vision.quality.freezing import SHORTEST_FREEZE_SECONDS
from grading.vision.seconds import Look
from grading.vision.view import View

# Light is judged by highlights, in grey levels as recorded. In good light the eyes, the teeth and
# the sheen of any skin are bright, and so is something near by; the skin's own tone never counts.
DARK_LEVEL = 56
UNLIT_FACE_LEVEL = 32
BRIGHT_LEVEL = 150
GLARE_LEVEL = 240
SURROUNDINGS_FACE_WIDTHS = 3.0
SURROUNDINGS_PERCENTILE, GLARE_PERCENTILE = 95, 75
# The few words on a dark slide are enough to reach this.
PICTURE_PERCENTILE = 99.95
# Fewer words still stand out from a ground that is one colour to within a level.
DRAWN_GROUND_SHARE, DRAWN_CONTRAST_LEVELS = 0.9, 40

DETAIL_PIXELS, DETAIL_MARGIN_PIXELS = 48, 6
FINE_PIXELS, COARSE_PIXELS = 0.8, 2.4
# Fine detail against coarse: sharp faces have 0.42 or more.
BLURRED_DETAIL, SOFT_DETAIL = 0.27, 0.4
EDGE_PIXELS, SLOPE_PIXELS = 3, 15
BLURRED_STEEPNESS = 0.27
MIN_EDGE_LEVELS = 40
# With so few bits the encoder smears eyes and mouth, while its blocks pass for detail.
STARVED_BITS_PER_SECOND, STARVED_DETAIL = 36_000, 0.6

SHORTEST_FAULT_SECONDS = 2.0
FAULT_GAP_SECONDS = 1.0
FAULTS = ("dark", "backlit", "blurred")
# Of the presenter's time in view. Someone who passes by, or is in a clip on a slide, stays below.
MIN_RIVAL_SHARE = 1 / 3


def scene_fault(view: View) -> str | None:
    """One of `FAULTS`, for a picture in which no presenter is seen."""
    if level_at(view.recorded_grey, PICTURE_PERCENTILE) < DARK_LEVEL:
        return None if _is_drawn(view.recorded_grey) else "dark"
    return "blurred" if _has_only_soft_edges(view.grey) else None


def face_fault(
    view: View, face: Box, panel: Box, bits_per_second: float, min_detail: float = BLURRED_DETAIL
) -> str | None:
    """One of `FAULTS`, for a face in that panel."""
    if min(view.part(view.grey, face.within(panel)).shape) < DETAIL_MARGIN_PIXELS:
        return None
    if unlit := _lighting_fault(view, face, panel):
        return unlit
    pixels = view.part(view.grey, face)
    # A small face has little detail however sharp it is.
    detail = _detail(pixels) / min(1, len(pixels) / DETAIL_PIXELS)
    starved = bits_per_second < STARVED_BITS_PER_SECOND
    return "blurred" if detail < (STARVED_DETAIL if starved else min_detail) else None


def picture_condition(looks: Sequence[Look], step: float, still: np.ndarray) -> Condition:
    """Each look stands for the `step` seconds after it. `still` is where a face stood still."""

    def stretches(flagged: Sequence[Look]) -> np.ndarray:
        times = spans.merged((look.time, look.time + step) for look in flagged)
        joined = spans.merged(times, FAULT_GAP_SECONDS)
        # Without its gaps, since a photo that fades in is faulty at a few scattered looks.
        seconds = spans.lengths(spans.time_before(times, joined))
        return joined[seconds.round(6) >= min(SHORTEST_FAULT_SECONDS, len(looks) * step)]

    found = {code: stretches([look for look in looks if look.fault == code]) for code in FAULTS}
    seen = [look for look in looks if look.presenter]
    # A face that was nobody's when it stood still is a photo.
    frozen = still[spans.holds(stretches(seen), still[:, 0] + step)]
    # Darkness and blur hide movement too, and are the better explanation.
    frozen = spans.without(frozen, spans.union(*found.values()))
    found["frozen"] = spans.lasting(frozen, SHORTEST_FREEZE_SECONDS)
    rivalled = [look for look in seen if look.has_rival]
    if len(rivalled) >= MIN_RIVAL_SHARE * len(seen):
        found["several_people"] = stretches(rivalled)
    return Condition(found, spans.union(*found.values()))


def _lighting_fault(view: View, face: Box, panel: Box) -> str | None:
    light = face_light(view, face)
    if light >= max(DARK_LEVEL, DIM_FACE_LEVEL):
        return None
    around = view.part(view.recorded_grey, face.widened(SURROUNDINGS_FACE_WIDTHS).within(panel))
    surroundings = level_at(around, SURROUNDINGS_PERCENTILE)
    if light < UNLIT_FACE_LEVEL:
        return "backlit" if surroundings >= BRIGHT_LEVEL else "dark"
    if surroundings < DARK_LEVEL:
        return "dark"
    glares = level_at(around, GLARE_PERCENTILE) >= GLARE_LEVEL
    return "backlit" if glares and light < DIM_FACE_LEVEL else None


def _detail(face: np.ndarray) -> float:
    patch = resized(face.astype(np.float32), DETAIL_PIXELS)
    fine, coarse = (cv2.GaussianBlur(patch, (0, 0), size) for size in (FINE_PIXELS, COARSE_PIXELS))
    inner = np.s_[DETAIL_MARGIN_PIXELS:-DETAIL_MARGIN_PIXELS]
    spread = float((fine - coarse)[inner, inner].std())
    return float((patch - fine)[inner, inner].std()) / spread if spread else math.inf


def _is_drawn(grey: np.ndarray) -> bool:
    ground = level_at(grey, 50)
    is_flat = np.mean(np.abs(grey.astype(np.int16) - ground) <= 1) >= DRAWN_GROUND_SHARE
    return bool(is_flat and int(grey.max()) - ground >= DRAWN_CONTRAST_LEVELS)


def _has_only_soft_edges(grey: np.ndarray) -> bool:
    edge, slope = (
        level_at(
            cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)),
            PICTURE_PERCENTILE,
        )
        for side in (EDGE_PIXELS, SLOPE_PIXELS)
    )
    return slope >= MIN_EDGE_LEVELS and edge < BLURRED_STEEPNESS * slope
