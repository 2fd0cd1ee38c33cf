"""The figures that sum a recording up, from its stored features."""

import numpy as np

from grading import spans
from grading.assessment import Measures
from grading.criteria import LONG_PAUSE_SECONDS
from grading.features import Features

# A silence up to this long is part of speaking: a breath, or the end of a sentence.
BREATH_SECONDS = 0.5
LEAST_VOICED_STEPS = 30


def measure(features: Features) -> Measures:
    visible = features.signal("presenter_visible")
    return Measures(
        **_speech_measures(features),
        presenter_visible=_share(visible, np.ones_like(visible)),
        facing_camera=_share(features.signal("facing_camera"), visible),
        eyes_on_script=_share(features.signal("eyes_on_script"), visible),
        gesturing=_share(features.signal("gesturing"), visible),
    )


def long_pauses(features: Features) -> np.ndarray:
    """Silence before the first word and after the last is not a pause."""
    pauses = spans.gaps(features.speech)
    return pauses[spans.lengths(pauses) > LONG_PAUSE_SECONDS]


def _speech_measures(features: Features) -> dict[str, float | None]:
    if not features.words:
        return {}
    minutes = float(features.speech[-1, 1] - features.speech[0, 0]) / 60
    speaking = float(spans.lengths(spans.merged(features.speech, BREATH_SECONDS)).sum())
    return {
        "words_per_minute": round(len(features.words) / minutes, 1),
        "long_pauses_per_minute": round(len(long_pauses(features)) / minutes, 1),
        "speech_share": round(min(speaking / features.media.seconds, 1.0), 2),
        "pitch_range_semitones": _pitch_range(features.pitch),
    }


def _pitch_range(pitch: np.ndarray) -> float | None:
    voiced = pitch[~np.isnan(pitch)]
    if len(voiced) < LEAST_VOICED_STEPS:
        return None
    low, high = np.percentile(voiced, [5, 95])
    return round(float(high - low), 1)


def _share(values: np.ndarray, weights: np.ndarray) -> float | None:
    known = ~np.isnan(values) & (weights > 0)
    if not known.any():
        return None
    return round(float(np.average(values[known], weights=weights[known])), 2)
