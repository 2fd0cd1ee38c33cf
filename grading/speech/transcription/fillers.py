"""Fillers that Whisper leaves out of the text, found in what its encoder heard."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.ndimage import uniform_filter1d
from scipy.special import expit

from grading import spans
from grading.features import HeardWord
from grading.speech.acoustics.level import STEPS_PER_SECOND
from grading.speech.transcription.decoding import STATES_PER_SECOND

# Made by scripts/fit_fillers.py.
WEIGHTS = Path(__file__).with_suffix(".safetensors")
NEAR_STATES, AROUND_STATES = 3, 15
SMOOTHED_STATES = 5
# A filler must reach the first, and lasts while it stays above the second.
PEAK_PROBABILITY, LASTING_PROBABILITY = 0.9, 0.5
SHORTEST_SECONDS = 0.16
# One that lasts this long need not reach so high.
LONG_SECONDS, LONG_PEAK_PROBABILITY = 0.36, 0.7


def find_fillers(states: np.ndarray, timbre: np.ndarray, level: np.ndarray) -> list[HeardWord]:
    """Each is written "um", whichever sound it was."""
    weights = _weights()
    hidden = describe(states, timbre, level) @ weights["hidden"] + weights["hidden_bias"]
    logits = np.maximum(hidden, 0) @ weights["output"] + weights["output_bias"]
    odds = uniform_filter1d(expit(logits), SMOOTHED_STATES)
    found = spans.merged(spans.runs(odds > LASTING_PROBABILITY), NEAR_STATES).astype(int)
    fillers = []
    for first, last in found.tolist():
        peak, seconds = float(odds[first:last].max()), (last - first) / STATES_PER_SECOND
        needed = LONG_PEAK_PROBABILITY if seconds >= LONG_SECONDS else PEAK_PROBABILITY
        if seconds >= SHORTEST_SECONDS and peak > needed:
            start = first / STATES_PER_SECOND
            fillers.append(HeardWord("um", start, start + seconds, peak, "en"))
    return fillers


def describe(states: np.ndarray, timbre: np.ndarray, level: np.ndarray) -> np.ndarray:
    """A row for each state: the states near and around it, and how steady and loud the sound is."""
    colour = uniform_filter1d(timbre, 3, axis=0)
    movement = np.log(0.3 + np.linalg.norm(np.gradient(colour, axis=0), axis=1))
    steps = np.column_stack([movement, np.maximum(level, -60) / 20 + 2])
    steps = steps[:: STEPS_PER_SECOND // STATES_PER_SECOND]
    both = np.column_stack([states[: len(steps)], steps])
    return np.hstack([uniform_filter1d(both, n, axis=0) for n in (NEAR_STATES, AROUND_STATES)])


@cache
def _weights() -> dict[str, np.ndarray]:
    return load_file(WEIGHTS)
