"""A stated measure of how much pitch, loudness and pace vary. It is not learnt from ratings.

Each part is a ratio to the speaker's own voice, so a high or a loud voice gains nothing.
"""

from typing import NamedTuple

import numpy as np

from grading import spans
from grading.features.phrases import TOP_SCORE
from grading.oral.prosody import Contours, spread
from grading.speech.acoustics.level import STEPS_PER_SECOND

MIN_VOICED_STEPS = 20
MIN_SYLLABLES = 3
# Of a recording's speech. With less, the pitch that was found is stray, and tells nothing.
MIN_VOICED_SHARE = 0.1


class Part(NamedTuple):
    """Earns none of its share at `flat` and all of it at `lively`."""

    share: float
    flat: float
    lively: float


PITCH_SEMITONES = Part(0.6, flat=0.3, lively=3.5)
LOUDNESS_DB = Part(0.2, flat=1.0, lively=6.0)
PACE_LOG_RATIO = Part(0.2, flat=0.15, lively=0.55)


def expressiveness(phrase: Contours, recording: Contours) -> float:
    """A phrase with too little voice to measure takes the recording's. NaN if that has none."""
    spoken_steps = spans.total(recording.speech) * STEPS_PER_SECOND
    if recording.voiced.sum() < max(MIN_VOICED_STEPS, MIN_VOICED_SHARE * spoken_steps):
        return np.nan
    measurable = phrase.voiced.sum() >= MIN_VOICED_STEPS and len(phrase.syllables) >= MIN_SYLLABLES
    voice = phrase if measurable else recording
    # A quartile, as the tracker's slips of an octave would swell a standard deviation.
    departures = np.abs(voice.pitch[voice.voiced] - recording.usual_pitch)
    measured = {
        PITCH_SEMITONES: np.percentile(departures, 75),
        LOUDNESS_DB: spread(voice.loudness[voice.syllables]),
        PACE_LOG_RATIO: spread(np.log(voice.beats)),
    }
    return TOP_SCORE * sum(
        float(np.interp(value, [part.flat, part.lively], [0, part.share]))
        for part, value in measured.items()
    )
