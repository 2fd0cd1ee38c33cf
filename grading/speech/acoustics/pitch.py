"""The voice's pitch, by the YIN method (de Cheveigné and Kawahara, 2002)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal

from grading import spans
from grading.media.sound import SAMPLE_RATE
from grading.speech.acoustics.level import STEP, STEPS_PER_SECOND

RATE = SAMPLE_RATE // 2
LOWEST_HZ, HIGHEST_HZ = 60, 600
WINDOW = 256
LONGEST_LAG = RATE // LOWEST_HZ + 1
SHORTEST_LAG = RATE // HIGHEST_HZ
MAX_APERIODICITY = 0.35
# A dip this close to the deepest one is preferred if it comes first: the later is its echo.
DIP_TOLERANCE = 0.1
SHORTEST_VOICING_STEPS = 4
OCTAVE_ERROR_SEMITONES = 14
BLOCK_STEPS = 2000


def track_pitch(sound: np.ndarray, speech: np.ndarray) -> np.ndarray:
    """Semitones above 100 Hz for each step, and NaN where no voice sounds."""
    return without_slips(raw_pitch(sound, speech))


def raw_pitch(sound: np.ndarray, speech: np.ndarray, within: slice = slice(None)) -> np.ndarray:
    """For the steps `within`. Each one's value rests on the sound just round it."""
    steps = len(sound) // STEP
    pitch = np.full(steps, np.nan, np.float32)
    spoken = np.zeros(steps, bool)
    spoken[within] = spans.flags(speech, steps, STEPS_PER_SECOND)[within]
    for first in range(0, steps, BLOCK_STEPS):
        wanted = np.flatnonzero(spoken[first : first + BLOCK_STEPS])
        if len(wanted):
            block = sound[first * STEP : (first + BLOCK_STEPS + 4) * STEP]
            pitch[first + wanted] = _semitones(_frames(block.astype(np.float32))[wanted])
    return pitch


def without_slips(pitch: np.ndarray) -> np.ndarray:
    """Removes, in place, what is too brief for a voice or too far from this one's usual pitch."""
    for start, end in spans.runs(~np.isnan(pitch)).astype(int):
        if end - start < SHORTEST_VOICING_STEPS:
            pitch[start:end] = np.nan
    if not np.isnan(pitch).all():
        pitch[np.abs(pitch - np.nanmedian(pitch)) > OCTAVE_ERROR_SEMITONES] = np.nan
    return pitch


def _frames(block: np.ndarray) -> np.ndarray:
    halved = signal.resample_poly(block, 1, SAMPLE_RATE // RATE).astype(np.float32)
    padded = np.pad(halved, (WINDOW // 2, WINDOW + LONGEST_LAG))
    return sliding_window_view(padded, WINDOW + LONGEST_LAG)[:: RATE // STEPS_PER_SECOND]


def _aperiodicity(frames: np.ndarray) -> np.ndarray:
    """The cumulative mean normalised difference of each frame at lags 1 to LONGEST_LAG."""
    size = fft.next_fast_len(frames.shape[1], real=True)
    spectrum = fft.rfft(frames, size) * fft.rfft(frames[:, :WINDOW], size).conj()
    products = fft.irfft(spectrum, size)[:, 1 : LONGEST_LAG + 1]
    energy = np.cumsum(frames**2, axis=1)
    shifted = energy[:, WINDOW:] - energy[:, :LONGEST_LAG]
    difference = np.maximum(energy[:, WINDOW - 1, None] + shifted - 2 * products, 1e-9)
    return difference * np.arange(1, LONGEST_LAG + 1) / np.cumsum(difference, axis=1)


def _semitones(frames: np.ndarray) -> np.ndarray:
    curve = _aperiodicity(frames)[:, SHORTEST_LAG - 2 :]
    before, here, after = curve[:, :-2], curve[:, 1:-1], curve[:, 2:]
    dips = np.where((here < before) & (here <= after), here, np.inf)
    chosen = (dips <= dips.min(axis=1, keepdims=True) + DIP_TOLERANCE).argmax(axis=1)
    at = np.arange(len(frames)), chosen
    bend = np.maximum(before[at] - 2 * here[at] + after[at], 1e-9)
    lag = SHORTEST_LAG + chosen + np.clip((before[at] - after[at]) / (2 * bend), -0.5, 0.5)
    return np.where(dips[at] < MAX_APERIODICITY, 12 * np.log2(RATE / lag / 100), np.nan)
