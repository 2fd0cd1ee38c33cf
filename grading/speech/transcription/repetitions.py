"""Sounds that come twice in a row: the repeats that Whisper writes only once."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from grading import spans
from grading.speech.acoustics.level import STEPS_PER_SECOND

# All in steps. The second saying starts this long after the first.
LAGS = np.arange(18, 160)
COMPARED_STEPS = 20
# Each step is set against those around it, since one voice is always much like itself.
TREND_STEPS = 31
# A sound that moves less than this is steady, and like itself at every lag.
MIN_MOVEMENT_DB = 0.4
AUDIBLE_DB = -45.0
# Cosines: an echo must reach the first, and lasts while it stays above the second.
PEAK_LIKENESS, LASTING_LIKENESS = 0.9, 0.65
# Of what is audible between the two beginnings: little else is said in between.
MIN_SHARE_REPEATED = 0.55


@dataclass(frozen=True)
class Echo:
    """The second saying, and how long before it the first one starts. In seconds."""

    start: float
    end: float
    lag: float


def find_echoes(timbre: np.ndarray, level: np.ndarray) -> list[Echo]:
    audible = level > AUDIBLE_DB
    likeness = _likeness(timbre, level, audible)
    best = likeness.max(axis=0)
    echoes: list[Echo] = []
    for first, last in spans.runs(best > PEAK_LIKENESS).astype(int):
        peak = first + best[first:last].argmax()
        if echoes and peak < echoes[-1].end * STEPS_PER_SECOND:
            continue
        row = likeness[:, peak].argmax()
        lasting = spans.runs(
            maximum_filter1d(likeness[row], COMPARED_STEPS // 2) > LASTING_LIKENESS
        )
        start, end = lasting[np.searchsorted(lasting[:, 1], peak, "right")].astype(int)
        lag = LAGS[row]
        start = max(start, lag)
        end = min(end, start + lag)
        between = audible[start - lag : start]
        if between[: end - start].sum() >= max(MIN_SHARE_REPEATED * between.sum(), LAGS[0] / 2):
            echoes.append(Echo(*(float(steps) / STEPS_PER_SECOND for steps in (start, end, lag))))
    return echoes


def _likeness(timbre: np.ndarray, level: np.ndarray, audible: np.ndarray) -> np.ndarray:
    """For each lag and step, how well the sound there matches the sound that long before."""
    course = np.column_stack([timbre, np.maximum(level, AUDIBLE_DB - 10) / 4])
    course = uniform_filter1d(course, 3, axis=0) - uniform_filter1d(course, TREND_STEPS, axis=0)
    course /= np.hypot(np.linalg.norm(course, axis=1, keepdims=True), MIN_MOVEMENT_DB)
    course[~maximum_filter1d(audible, 5)] = 0
    cosines = np.zeros((len(LAGS), len(course)), np.float32)
    for row, lag in enumerate(LAGS[len(course) > LAGS]):
        cosines[row, lag:] = np.einsum("ij,ij->i", course[lag:], course[:-lag])
    # The best of three lags, as the tempo is never quite the same.
    return uniform_filter1d(maximum_filter1d(cosines, 3, axis=0), COMPARED_STEPS, axis=1)
