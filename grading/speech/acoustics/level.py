"""Loudness, and bringing every recording to one level before anything listens to it."""

from dataclasses import dataclass, field

import numpy as np

from grading.media.sound import SAMPLE_RATE

STEPS_PER_SECOND = 100
STEP = SAMPLE_RATE // STEPS_PER_SECOND
SILENCE_DB = -100.0
SPEECH_DB = -20.0
MAX_GAIN_DB = 50.0


@dataclass(frozen=True)
class Levelling:
    """What was done to a sound: one gain, and then these stretches of steps raised in turn."""

    gain_db: float = 0.0
    sags: list[tuple[int, int]] = field(default_factory=list)


def loudness_db(sound: np.ndarray) -> np.ndarray:
    """The level of each whole step, in decibels below full scale."""
    steps = sound[: len(sound) // STEP * STEP].reshape(-1, STEP)
    power = np.einsum("ij,ij->i", steps, steps, dtype=np.float32, casting="same_kind") / STEP
    return 10 * np.log10(np.maximum(power, 10 ** (SILENCE_DB / 10)))


def speech_level_db(loudness: np.ndarray) -> float:
    """The level of the loud syllables, whatever the amount of silence around them."""
    if not len(loudness):
        return SILENCE_DB
    return float(np.percentile(loudness[loudness >= without_knocks(loudness) - 25], 80))


def without_knocks(values: np.ndarray) -> float:
    """The highest of the steps' values once half a second's worth is set aside."""
    return float(np.sort(values)[-min(len(values), STEPS_PER_SECOND // 2)])


def gain_db(loudness: np.ndarray) -> float:
    return min(SPEECH_DB - speech_level_db(loudness), MAX_GAIN_DB)


def set_level(sound: np.ndarray) -> float:
    """Scale in place, so that no measure depends on the microphone's gain. Gives the decibels."""
    gain = gain_db(loudness_db(sound))
    amplify(sound, gain)
    return gain


def amplify(sound: np.ndarray, decibels: float) -> None:
    sound *= np.float32(10 ** (decibels / 20))
