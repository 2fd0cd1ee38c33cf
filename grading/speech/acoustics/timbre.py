"""The shape of the spectrum step by step, whatever the pitch and the loudness."""

from functools import cache

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal

from grading.media.sound import SAMPLE_RATE
from grading.speech.acoustics.level import STEP

FRAME = 512
BANDS = 32
# The first coefficient is the loudness, and the later ones follow the pitch's harmonics.
COEFFICIENTS = slice(1, 13)
DEPTH_DB = 40


def timbre(sound: np.ndarray) -> np.ndarray:
    """Mel cepstra, a row for each step. The distance between two rows is in decibels a band."""
    frames = sliding_window_view(np.pad(sound, FRAME // 2), FRAME)[STEP // 2 :: STEP]
    taper = signal.get_window("hann", FRAME).astype(np.float32)
    power = np.abs(fft.rfft(frames[: len(sound) // STEP] * taper)) ** 2 @ _filters()
    floor = power.max(axis=1, keepdims=True) * 10 ** (-DEPTH_DB / 10) + 1e-10
    return fft.dct(10 * np.log10(power + floor), norm="ortho")[:, COEFFICIENTS] / BANDS**0.5


@cache
def _filters() -> np.ndarray:
    return FeatureExtractor.get_mel_filters(SAMPLE_RATE, FRAME, BANDS).T.astype(np.float32)
