"""How far the voice stands above what else the microphone hears, and whether the words suffer."""

from collections.abc import Sequence

import numpy as np
from scipy import signal
from scipy.ndimage import percentile_filter, uniform_filter1d

from grading import spans
from grading.features import HeardWord
from grading.media.sound import SAMPLE_RATE
from grading.speech.acoustics.level import STEPS_PER_SECOND, loudness_db, speech_level_db

# Hum and rumble lie below this band: they spoil a recording but leave its words clear.
VOICE_BAND = signal.butter(4, (300, 3400), "bandpass", fs=SAMPLE_RATE, output="sos")
BLOCK_SAMPLES = 30 * SAMPLE_RATE
SMOOTHING_STEPS = 8
# Any four seconds of speech hold a few dips, in which only the noise is left.
FLOOR_SECONDS, FLOOR_PERCENTILE = 4.0, 8
SHORTEST_NOISE_SECONDS = 0.5
# One long breath without a dip can pass for noise, unless the floor stays up for this long.
SHORTEST_MODERATE_NOISE_SECONDS = 2.0

# From the loud syllables down to the floor, which is about 4 dB more than the ratio of powers.
NOISY_CLEARANCE_DB = 12.0
# Here the noise is about as loud as the voice. Music behind a clear voice stays above.
LOUD_CLEARANCE_DB = 8.5
DROWNED_CLEARANCE_DB = 7.5
SHORTEST_BURST_SECONDS = 1.5
BURST_DIP_SECONDS = 0.1
# Now and then an audience laughs or claps.
MIN_BURST_SHARE = 0.1
# The recogniser's mean probability. Below it, noise had changed a third of the words or more.
MIN_WORD_CONFIDENCE = 0.75


class Noise:
    def __init__(self, sound: np.ndarray, speech: np.ndarray) -> None:
        self._speech = speech
        self._in_band = _below_voice(_voice_band_db(sound), speech)
        self._seconds = len(self._in_band) / STEPS_PER_SECOND
        self._band_clearance = _clearance(self._in_band)
        self._clearance = np.minimum(
            self._band_clearance, _clearance(_below_voice(loudness_db(sound), speech))
        )

    def audible(self) -> np.ndarray:
        return spans.union(
            self._stretches(self._clearance < NOISY_CLEARANCE_DB, SHORTEST_MODERATE_NOISE_SECONDS),
            self._stretches(self._clearance < DROWNED_CLEARANCE_DB),
        )

    def loud(self) -> np.ndarray:
        """Noise that is a fault whatever the recogniser makes of the words."""
        audible, bursts = self.audible(), self._bursts()
        steps = np.round(audible * STEPS_PER_SECOND).astype(int)
        usual = np.array([np.median(self._clearance[first:stop]) for first, stop in steps])
        steady = audible[usual < LOUD_CLEARANCE_DB]
        rare = spans.total(bursts) < MIN_BURST_SHARE * self._seconds
        return steady if rare else spans.union(steady, bursts)

    def drowning(self) -> np.ndarray:
        """Where the words can't be trusted, or a silence can't be told from covered speech."""
        noisy = self._stretches(self._band_clearance < NOISY_CLEARANCE_DB)
        unexplained = spans.lasting(spans.without(noisy, self._speech), SHORTEST_BURST_SECONDS)
        drowned = self._stretches(self._band_clearance < DROWNED_CLEARANCE_DB)
        return spans.union(drowned, unexplained, self._bursts())

    def _stretches(self, flags: np.ndarray, shortest: float = SHORTEST_NOISE_SECONDS) -> np.ndarray:
        found = spans.lasting(spans.runs(flags, STEPS_PER_SECOND), shortest)
        # The floor only rises once the noise fills nearly all of its window.
        reach = FLOOR_SECONDS * (0.5 - FLOOR_PERCENTILE / 100)
        return spans.widened(found, reach, self._seconds)

    def _bursts(self) -> np.ndarray:
        """Gaps in the speech that are about as loud as the speech."""
        gaps = spans.without(spans.whole(self._seconds), self._speech)
        bursts = []
        for gap in spans.lasting(gaps, SHORTEST_BURST_SECONDS):
            first, stop = np.round(gap * STEPS_PER_SECOND).astype(int)
            loud = self._in_band[first:stop] < NOISY_CLEARANCE_DB
            runs = spans.merged(spans.runs(loud, STEPS_PER_SECOND), BURST_DIP_SECONDS)
            bursts.append(gap[0] + spans.lasting(runs, SHORTEST_BURST_SECONDS))
        return spans.union(*bursts)


def garbled(noisy: np.ndarray, words: Sequence[HeardWord]) -> np.ndarray:
    """Those of the stretches whose words the recogniser is unsure of."""
    middles = np.array([(word.start + word.end) / 2 for word in words])
    confidence = np.array([word.confidence for word in words])
    within = (confidence[(start <= middles) & (middles < end)] for start, end in noisy)
    return noisy[[len(each) > 0 and each.mean() < MIN_WORD_CONFIDENCE for each in within]]


def _voice_band_db(sound: np.ndarray) -> np.ndarray:
    blocks = (sound[at : at + BLOCK_SAMPLES] for at in range(0, len(sound), BLOCK_SAMPLES))
    return np.concatenate([loudness_db(signal.sosfilt(VOICE_BAND, block)) for block in blocks])


def _below_voice(loudness: np.ndarray, speech: np.ndarray) -> np.ndarray:
    """How many decibels each step lies below the loud syllables."""
    power = uniform_filter1d(10 ** (loudness.astype(float) / 10), SMOOTHING_STEPS)
    smooth = 10 * np.log10(np.maximum(power, 10 ** (loudness.min() / 10)))
    spoken = spans.flags(speech, len(smooth), STEPS_PER_SECOND)
    return speech_level_db(smooth[spoken] if spoken.any() else smooth) - smooth


def _clearance(below_voice: np.ndarray) -> np.ndarray:
    window = min(round(FLOOR_SECONDS * STEPS_PER_SECOND), len(below_voice))
    return percentile_filter(below_voice, 100 - FLOOR_PERCENTILE, window)
