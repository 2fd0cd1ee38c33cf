"""What the scorer knows of each phrase. Training and scoring both get it from here."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import compress

import numpy as np

from grading.features import HeardWord
from grading.features.phrases import Evidence, Phrase, split_phrases
from grading.media.sound import SAMPLE_RATE
from grading.oral.expressiveness import expressiveness
from grading.oral.prosody import Contours, prosody
from grading.runtime.cores import CALLS_AT_ONCE
from grading.speech.acoustics.level import loudness_db
from grading.speech.transcription.encoder import later_layers
from grading.speech.transcription.passages import MARGIN_SECONDS

MIN_PROBABILITY = 0.02


def describe_phrases(
    sound: np.ndarray, speech: np.ndarray, words: Sequence[HeardWord], pitch: np.ndarray
) -> list[Phrase]:
    """`sound` is levelled, at 16 kHz."""
    phrases = split_phrases(speech)
    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        encoded = list(zip(phrases, pool.map(partial(encode_phrase, sound), phrases), strict=True))
    return describe_encoded(encoded, speech, words, pitch, loudness_db(sound))


def encode_phrase(sound: np.ndarray, stretches: np.ndarray) -> np.ndarray:
    """The costly part of the evidence: the mean of each state over time, and its spread."""
    first, last = (round(time * SAMPLE_RATE) for time in _with_margins(stretches))
    states = later_layers(sound[first:last].astype(np.float32))
    return np.stack([states.mean(axis=0), states.std(axis=0)])


def describe_encoded(
    encoded: Sequence[tuple[np.ndarray, np.ndarray]],
    speech: np.ndarray,
    words: Sequence[HeardWord],
    pitch: np.ndarray,
    loudness: np.ndarray,
) -> list[Phrase]:
    """From each phrase's stretches and states. One with no word in it is a cough or a chair."""
    if not len(speech):
        return []
    middles = np.array([(word.start + word.end) / 2 for word in words])
    recording = Contours.cut(pitch, loudness, speech)
    phrases = []
    for stretches, (means, spreads) in encoded:
        if said := list(compress(words, _within(middles, *_with_margins(stretches)))):
            start, end = float(stretches[0, 0]), float(stretches[-1, 1])
            contours = Contours.cut(pitch, loudness, stretches)
            pace = _pace(said, end - start)
            evidence = Evidence(means, spreads, prosody(contours), pace, _recognition(said))
            phrases.append(Phrase(start, end, evidence, expressiveness(contours, recording)))
    return phrases


def _pace(words: Sequence[HeardWord], seconds: float) -> np.ndarray:
    letters = sum(letter.isalnum() for word in words for letter in word.word)
    return np.log([max(letters, 1) / seconds, seconds])


def _recognition(words: Sequence[HeardWord]) -> np.ndarray:
    probabilities = np.array([word.confidence for word in words])
    return np.array([probabilities.mean(), np.log(probabilities + MIN_PROBABILITY).mean()])


def _with_margins(stretches: np.ndarray) -> tuple[float, float]:
    return max(stretches[0, 0] - MARGIN_SECONDS, 0), stretches[-1, 1] + MARGIN_SECONDS


def _within(times: np.ndarray, start: float, end: float) -> np.ndarray:
    return (times >= start) & (times <= end)
