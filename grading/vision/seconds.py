"""From what each look found to one value of each signal for each second."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import binary_opening

from grading.vision.detection.head import FACING_DEGREES, Head
from grading.vision.screens import Source
from grading.vision.signals import PICTURE_SIGNALS
from grading.vision.tracking import Sighting

HEAD_DOWN_DEGREES = 25.0
# Eyes differ in shape, so a lid is lowered only by the measure of the same person's lids.
USUAL_LID_PERCENTILE = 75
LOWERED_LID_SHARE = 0.6
FEWEST_LOOKS_AWAY = 3  # in a row; fewer may be blinks or a glance


@dataclass(frozen=True)
class Look:
    time: float
    presenter: Sighting | None
    picture_height: float
    fault: str | None
    new_slide: bool = False
    source: Source = "unknown"
    face_moves: bool = False
    # Someone else is in view who could as well be the one who speaks.
    has_rival: bool = False


def signals_by_second(looks: Sequence[Look], seconds: int) -> dict[str, np.ndarray]:
    seen = [(look, look.presenter) for look in looks if look.presenter]
    heads = [presenter.head for _, presenter in seen]
    when_seen = {
        "facing_camera": [math.nan if head.facing is None else head.facing for head in heads],
        "eyes_on_script": eyes_on_script(heads),
        "gesturing": [presenter.gesturing for _, presenter in seen],
        "yaw": [head.yaw for head in heads],
        "pitch": [head.pitch for head in heads],
        "motion": [presenter.motion for _, presenter in seen],
        "face_size": [presenter.face.height / look.picture_height for look, presenter in seen],
    }
    seen_times = [look.time for look, _ in seen]
    signals = {name: _means(seen_times, values, seconds) for name, values in when_seen.items()}
    signals["presenter_visible"] = _means(
        [look.time for look in looks], [look.presenter is not None for look in looks], seconds
    )
    new_slides = _means([look.time for look in looks], [look.new_slide for look in looks], seconds)
    signals["slide_change"] = np.ceil(new_slides)
    return {name: signals[name] for name in PICTURE_SIGNALS}


def eyes_on_script(heads: Sequence[Head]) -> list[float]:
    """For each look in turn, whether head or eyes point down or aside; NaN if it can't be told."""
    lids = np.array([head.lid_height for head in heads])
    measured = lids[~np.isnan(lids)]
    usual_lid = np.percentile(measured, USUAL_LID_PERCENTILE) if measured.size else math.nan
    eyes_away = [
        head.lid_height < LOWERED_LID_SHARE * usual_lid
        or abs(head.yaw + head.eye_yaw) > FACING_DEGREES
        for head in heads
    ]
    lasting = binary_opening(np.array(eyes_away, bool), np.ones(FEWEST_LOOKS_AWAY))
    return [
        math.nan if head.facing is None else float(away or _head_away(head))
        for head, away in zip(heads, lasting, strict=True)
    ]


def _head_away(head: Head) -> bool:
    return (
        not head.has_landmarks or abs(head.yaw) > FACING_DEGREES or head.pitch < -HEAD_DOWN_DEGREES
    )


def _means(times: Sequence[float], values: Sequence[float], seconds: int) -> np.ndarray:
    numbers = np.array(values, float)
    known = ~np.isnan(numbers)
    second = np.array(times, float)[known].astype(int)
    totals = np.bincount(second, numbers[known], minlength=seconds)
    counts = np.bincount(second, minlength=seconds)
    return (totals / np.where(counts, counts, np.nan)).astype(np.float32)
