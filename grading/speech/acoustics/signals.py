"""What the voice does in each second: the sound's part of the channel of measured signals."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d

from grading import spans
from grading.features import HeardWord
from grading.speech.acoustics.level import STEPS_PER_SECOND

# One second is too short to show a rate or a spread, so these look at the seconds around it too.
CONTEXT_SECONDS = 5
# A shorter silence is a hesitation within a sentence.
HESITATION_SECONDS = 0.8
QUIET_DB = -42.0


def speech_signals(
    rows: int, speech: np.ndarray, words: Sequence[HeardWord], pitch: np.ndarray, level: np.ndarray
) -> dict[str, np.ndarray]:
    spoken = spans.cover(speech, rows)
    pauses = spans.gaps(speech)
    brief = spans.lengths(pauses) < HESITATION_SECONDS
    middles = np.array([(word.start + word.end) / 2 for word in words])
    syllables = np.array([_syllables(word.word) for word in words])
    confidence = np.array([word.confidence for word in words])
    steps = np.arange(len(pitch)) / STEPS_PER_SECOND
    voiced = ~np.isnan(pitch)
    in_speech = spans.cover(speech, len(level), STEPS_PER_SECOND) > 0.5

    def count(times: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return _around(np.bincount(np.minimum(times.astype(int), rows - 1), weights, rows))

    def mean(times: np.ndarray, values: np.ndarray) -> np.ndarray:
        return _ratio(count(times, values), count(times))

    def spread(times: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(mean(times, values**2) - mean(times, values) ** 2, 0))

    talking = _around(spans.cover(spans.merged(speech, HESITATION_SECONDS), rows))
    signals = {
        "speech": spoken,
        "pause": spans.cover(pauses[~brief], rows),
        "hesitation": _ratio(_around(spans.cover(pauses[brief], rows)), talking, least=0.1),
        "quiet_in_speech": mean(steps[in_speech], level[in_speech] < QUIET_DB),
        "words": count(middles),
        "syllable_rate": _ratio(count(middles, syllables), talking, least=0.1),
        "word_confidence": mean(middles, confidence),
        "pitch_spread": spread(steps[voiced], pitch[voiced]),
        "loudness_spread": spread(steps[voiced], level[voiced]),
    }
    return {name: values.astype(np.float32) for name, values in signals.items()}


def _around(values: np.ndarray) -> np.ndarray:
    return np.maximum(uniform_filter1d(values.astype(float), CONTEXT_SECONDS), 0)


def _ratio(above: np.ndarray, below: np.ndarray, least: float = 1e-6) -> np.ndarray:
    return np.where(below > least, above / np.maximum(below, least), np.nan)


def _syllables(word: str) -> int:
    """Counted from English spelling; a word in another script counts as one."""
    letters = re.sub(r"(?<=[^aeioul])e[sd]?\W*$", "", word.lower())
    return max(1, len(re.findall(r"[aeiouy]+", letters)))
