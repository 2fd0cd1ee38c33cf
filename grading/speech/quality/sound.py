"""Mends a recording's sound for analysis, finds its speech, and says what is wrong with it."""

import numpy as np

from grading import spans
from grading.media.condition import Condition
from grading.media.sound import SAMPLE_RATE
from grading.speech.acoustics.activity import find_speech
from grading.speech.acoustics.gain import lift_sags
from grading.speech.acoustics.level import (
    STEP,
    STEPS_PER_SECOND,
    Levelling,
    loudness_db,
    set_level,
    speech_level_db,
)
from grading.speech.quality.clipping import find_clipping, pinned_steps
from grading.speech.quality.dropouts import SERIES_GAP_SECONDS, find_dropouts, find_microphone_off
from grading.speech.quality.noise import Noise

QUIET_DB = -45.0
# However little it is allowed, FFmpeg's AAC encoder spends 15.5 kbit/s on one channel.
MUFFLED_BITS_PER_SECOND = 17_000
# A dropout takes the word that it cuts with it.
CUT_WORD_SECONDS = 0.15
MIN_STEPS = 10


def mend_sound(
    sound: np.ndarray, bits_per_second: float
) -> tuple[np.ndarray, Condition, Levelling]:
    """Level the sound in place. Gives the stretches of speech, the condition, what was done."""
    if len(sound) < MIN_STEPS * STEP:
        return spans.none(), Condition(), Levelling()
    seconds = len(sound) / SAMPLE_RATE
    recorded, pinned = loudness_db(sound), pinned_steps(sound)
    levelling = Levelling(set_level(sound), lift_sags(sound))
    lifted = spans.merged(levelling.sags) / STEPS_PER_SECOND
    speech = find_speech(sound)
    noise = Noise(sound, speech)
    is_quiet = speech_level_db(recorded) < QUIET_DB
    if not len(speech):
        # Levelling makes the faintest room tone loud, which is no fault of the room.
        return speech, Condition({} if is_quiet else {"noisy": noise.loud()}), levelling

    dropouts, microphone_off = find_dropouts(recorded, speech), find_microphone_off(recorded)
    cut_words = spans.widened(dropouts, CUT_WORD_SECONDS, seconds)
    muffled = bits_per_second < MUFFLED_BITS_PER_SECOND
    faults = {
        "noisy": noise.loud(),
        "clipped": find_clipping(pinned, speech),
        "quiet": spans.whole(seconds) if is_quiet else _too_quiet(lifted, recorded),
        "dropouts": spans.union(spans.merged(cut_words, SERIES_GAP_SECONDS), microphone_off),
        "muffled": spans.whole(seconds) if muffled else spans.none(),
    }
    lost = spans.union(noise.drowning(), cut_words, microphone_off)
    return speech, Condition(faults, lost, noise.audible()), levelling


def _too_quiet(stretches: np.ndarray, loudness: np.ndarray) -> np.ndarray:
    steps = np.round(stretches * STEPS_PER_SECOND).astype(int)
    return stretches[[speech_level_db(loudness[first:stop]) < QUIET_DB for first, stop in steps]]
