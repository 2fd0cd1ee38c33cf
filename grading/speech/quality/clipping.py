"""Sound that was recorded too loud. Encoders round its flat tops off, so its power has to tell."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from grading import spans
from grading.speech.acoustics.level import SILENCE_DB, STEP, STEPS_PER_SECOND, loudness_db

# A clean voice keeps its power 8 dB or more below its peaks.
PINNED_DB = 4.0
PEAK_PERCENTILE = 99
SOUNDING_DB = 20.0  # below the peaks
WINDOW_SECONDS = 5
CLIPPED_SHARE = 0.2  # of the sounding steps
MIN_SOUNDING_SHARE = 0.15  # of the window
SHORTEST_SECONDS = 2.0


def pinned_steps(sound: np.ndarray) -> np.ndarray:
    """For each step: 1 if it is pressed against the ceiling, 0 if not, NaN if it is quiet."""
    steps = sound[: len(sound) // STEP * STEP].reshape(-1, STEP)
    peak = np.percentile(np.maximum(steps.max(axis=1), -steps.min(axis=1)), PEAK_PERCENTILE)
    headroom = 20 * np.log10(max(peak, 10 ** (SILENCE_DB / 20))) - loudness_db(sound)
    return np.where(headroom < SOUNDING_DB, headroom < PINNED_DB, np.nan)


def find_clipping(pinned: np.ndarray, speech: np.ndarray) -> np.ndarray:
    # A tone or a hum is as even as a clipped voice, so only speech counts.
    sounding = spans.flags(speech, len(pinned), STEPS_PER_SECOND) & ~np.isnan(pinned)
    pressed, sounded = (
        uniform_filter1d(flags.astype(float), WINDOW_SECONDS * STEPS_PER_SECOND)
        for flags in (sounding & (pinned == 1), sounding)
    )
    clipped = (sounded >= MIN_SOUNDING_SHARE) & (pressed >= CLIPPED_SHARE * sounded)
    stretches = spans.merged(spans.runs(clipped, STEPS_PER_SECOND), WINDOW_SECONDS)
    return spans.lasting(stretches, SHORTEST_SECONDS)
