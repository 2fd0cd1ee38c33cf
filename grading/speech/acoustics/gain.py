"""Raises the stretches in which the voice goes on far below its level elsewhere."""

from collections.abc import Iterable

import numpy as np
from scipy.ndimage import grey_closing, maximum_filter1d, uniform_filter1d

from grading import spans
from grading.speech.acoustics.activity import BLOCK_SECONDS, find_speech
from grading.speech.acoustics.level import SPEECH_DB, STEP, STEPS_PER_SECOND, gain_db, loudness_db

SAG_DB = 14.0
SHORTEST_SAG_SECONDS = 2.5
# Room tone must stay as it is, and a word from the audience is no reason to raise it.
MIN_SPEECH_SHARE, MIN_SPEECH_SECONDS = 0.25, 1.5
# A voice that fades away is raised by stages.
ROUNDS = 2
CEILING_DB = SPEECH_DB + 6
RAMP_STEPS = 9


def lift_sags(sound: np.ndarray) -> list[tuple[int, int]]:
    """Changes levelled sound in place, and gives the stretches of steps that it raised, in turn."""
    lifted: list[tuple[int, int]] = []
    for round_ in range(ROUNDS):
        before = spans.merged(lifted)
        if round_ and not lifted:
            break
        for first, stop in _sags(loudness_db(sound)):
            goes_on = not round_ or np.diff(spans.time_before(before, np.array([first, stop]))) > 0
            if goes_on and _lift(sound[first * STEP : stop * STEP]):
                lifted.append((int(first), int(stop)))
    return lifted


def lift_again(sound: np.ndarray, sags: Iterable[tuple[int, int]]) -> None:
    """Does to a fresh copy of the levelled sound what `lift_sags` did."""
    for first, stop in sags:
        sound[first * STEP : stop * STEP] = _raised(sound[first * STEP : stop * STEP])


def _sags(loudness: np.ndarray) -> list[np.ndarray]:
    """Each one's first step and the step after its last, in pieces of a block at most."""
    envelope = grey_closing(loudness, round(SHORTEST_SAG_SECONDS * STEPS_PER_SECOND))
    pieces = []
    for first, stop in spans.runs(envelope < SPEECH_DB - SAG_DB):
        count = int(np.ceil((stop - first) / STEPS_PER_SECOND / BLOCK_SECONDS))
        edges = np.linspace(first, stop, count + 1).astype(int)
        pieces += list(np.column_stack([edges[:-1], edges[1:]]))
    return pieces


def _lift(sag: np.ndarray) -> bool:
    raised = _raised(sag)
    needed = max(MIN_SPEECH_SECONDS, MIN_SPEECH_SHARE * len(sag) / STEP / STEPS_PER_SECOND)
    if spans.lengths(find_speech(raised)).sum() < needed:
        return False
    sag[:] = raised
    return True


def _raised(sag: np.ndarray) -> np.ndarray:
    loudness = loudness_db(sag)
    # The edges hold the ends of loud words, which must not be raised with the rest.
    room = CEILING_DB - maximum_filter1d(loudness, 2 * RAMP_STEPS)
    gains = 10 ** (uniform_filter1d(room.clip(0, max(0, gain_db(loudness))), RAMP_STEPS) / 20)
    return (sag.reshape(-1, STEP) * gains[:, None]).ravel().astype(np.float32)
