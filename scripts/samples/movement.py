"""How the presenter moves: the mouth with the sound, blinks, a slight sway, and looking away."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from scripts.samples.presenter import Pose
from scripts.samples.talks import Gaze
from scripts.samples.voice import SAMPLE_RATE, Sound

FRAMES_A_SECOND = 12
AWAY_DEGREES = 44
DOWN_DEGREES = 30
HEAD_MOVE_SECONDS = 0.18


def poses(speech: Sound, gaze: Gaze, rng: np.random.Generator) -> list[Pose]:
    """One pose for each frame."""
    seconds = len(speech) / SAMPLE_RATE
    times = np.arange(round(seconds * FRAMES_A_SECOND)) / FRAMES_A_SECOND
    loudness = np.array([part.std() for part in np.array_split(speech, len(times))])
    mouth = np.clip(loudness / np.percentile(loudness, 95), 0, 1)

    def sway(degrees: float) -> NDArray[np.float64]:
        return degrees * np.sin(times * rng.uniform(0.8, 1.6) + rng.uniform(0, 2 * np.pi))

    def between(start: float, end: float) -> NDArray[np.float64]:
        held = ((times >= start) & (times < end)).astype(float)
        return gaussian_filter1d(held, HEAD_MOVE_SECONDS * FRAMES_A_SECOND)

    turn, nod, eyes = sway(4), sway(2), np.ones(len(times))
    if gaze == "away":
        turn += rng.choice([-1, 1]) * AWAY_DEGREES * between(1, seconds)
    if gaze == "glances down":
        glance = between(seconds / 2, seconds / 2 + 4)
        nod += DOWN_DEGREES * glance
        eyes -= 0.35 * glance
    blinks = np.cumsum(rng.uniform(2, 4.5, len(times)))
    eyes[(blinks[blinks < seconds] * FRAMES_A_SECOND).astype(int)] = 0.05
    return [Pose(*frame) for frame in zip(turn, nod, sway(2), mouth, eyes, strict=True)]
