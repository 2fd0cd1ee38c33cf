"""The 35 prosodic values of a stretch of speech: pitch, energy, voicing and duration."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from grading import spans
from grading.speech.acoustics.level import STEPS_PER_SECOND

SMOOTHING_STEPS = 1.5
MIN_SYLLABLE_STEPS = 8
MIN_SYLLABLE_DIP_DB = 2.0
# Below this, a levelled recording holds the room and not the voice.
FLOOR_DB = -50.0


@dataclass(frozen=True, eq=False)
class Contours:
    """Pitch and loudness for each step from the first sound to the last, and the speech in it."""

    pitch: np.ndarray
    loudness: np.ndarray
    speech: np.ndarray

    @classmethod
    def cut(cls, pitch: np.ndarray, loudness: np.ndarray, speech: np.ndarray) -> Self:
        start, end = speech[0, 0], speech[-1, 1]
        steps = slice(int(start * STEPS_PER_SECOND), round(end * STEPS_PER_SECOND))
        return cls(pitch[steps], np.maximum(loudness[steps], FLOOR_DB), speech - start)

    @cached_property
    def voiced(self) -> np.ndarray:
        return ~np.isnan(self.pitch)

    @cached_property
    def usual_pitch(self) -> float:
        return float(np.median(self.pitch[self.voiced]))

    @cached_property
    def syllables(self) -> np.ndarray:
        """The steps at which a voiced sound is loudest."""
        smooth = gaussian_filter1d(self.loudness, SMOOTHING_STEPS)
        peaks, _ = find_peaks(smooth, distance=MIN_SYLLABLE_STEPS, prominence=MIN_SYLLABLE_DIP_DB)
        return peaks[self.voiced[peaks]]

    @cached_property
    def beats(self) -> np.ndarray:
        """Seconds from each syllable to the next, where no pause lies between them."""
        times = self.syllables / STEPS_PER_SECOND
        stretch = np.searchsorted(self.speech[:, 0], times, side="right")
        return np.diff(times)[np.diff(stretch) == 0]


def prosody(contours: Contours) -> np.ndarray:
    groups = _pitch, _energy, _voicing, _duration
    return np.array([value for group in groups for value in group(contours)], np.float32)


def spread(values: np.ndarray) -> float:
    return float(values.std()) if len(values) else 0.0


def mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else 0.0


def _pitch(contours: Contours) -> list[float]:
    pitch = contours.pitch[contours.voiced]
    moves = np.diff(contours.pitch)
    # A larger step is the tracker changing octave.
    moves = moves[np.abs(moves) < 3]
    return [
        mean(pitch),
        spread(pitch),
        _range(pitch, 5),
        _range(pitch, 25),
        _fall(pitch),
        mean(np.abs(moves)),
        mean(moves > 0),
        spread(contours.pitch[contours.syllables]),
        mean(np.abs(np.diff(contours.pitch[contours.syllables]))),
    ]


def _energy(contours: Contours) -> list[float]:
    loudness = contours.loudness
    peaks = loudness[contours.syllables]
    return [
        mean(loudness),
        spread(loudness),
        mean(loudness <= FLOOR_DB),
        mean(np.abs(np.diff(loudness))),
        spread(loudness[contours.voiced]),
        _fall(loudness[contours.voiced]),
        spread(peaks),
        mean(np.abs(np.diff(peaks))),
    ]


def _voicing(contours: Contours) -> list[float]:
    runs = spans.runs(contours.voiced, STEPS_PER_SECOND)
    voiced, voiceless = spans.lengths(runs), spans.lengths(spans.gaps(runs))
    return [
        mean(contours.voiced),
        len(runs) / contours.speech[-1, 1],
        mean(voiced),
        spread(voiced),
        _alternation(voiced),
        np.log1p(10 * mean(voiceless)),
        np.log1p(10 * spread(voiceless)),
        np.log1p(10 * voiceless.max(initial=0)),
        _alternation(voiceless),
    ]


def _duration(contours: Contours) -> list[float]:
    seconds, spoken = contours.speech[-1, 1], spans.lengths(contours.speech).sum()
    pauses = spans.lengths(spans.gaps(contours.speech))
    return [
        spoken / seconds,
        len(pauses) / seconds,
        np.log1p(10 * mean(pauses)),
        np.log1p(10 * pauses.max(initial=0)),
        len(contours.syllables) / seconds,
        len(contours.syllables) / spoken,
        mean(contours.beats),
        spread(np.log(contours.beats)),
        _alternation(contours.beats),
    ]


def _range(values: np.ndarray, percent: float) -> float:
    return float(np.ptp(np.percentile(values, [percent, 100 - percent]))) if len(values) else 0.0


def _fall(values: np.ndarray) -> float:
    """The first third less the last."""
    first, _, last = np.array_split(values, 3)
    return mean(first) - mean(last) if len(last) else 0.0


def _alternation(lengths: np.ndarray) -> float:
    """The normalised pairwise variability index: high where long and short take turns."""
    return mean(2 * np.abs(np.diff(lengths)) / (lengths[1:] + lengths[:-1]))
