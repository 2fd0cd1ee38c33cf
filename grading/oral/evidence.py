"""What the scorer knows of each phrase. Training and scoring both get it from here."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import compress

import numpy as np

from grading.cores import CALLS_AT_ONCE
from grading.features import HeardWord
from grading.media.sound import SAMPLE_RATE
from grading.oral.encoder import load_encoder
from grading.oral.expressiveness import expressiveness
from grading.oral.phrases import Evidence, Phrase, split_phrases
from grading.oral.prosody import Contours, prosody
from grading.speech.level import loudness_db
from grading.speech.passages import MARGIN_SECONDS

LEAST_PROBABILITY = 0.02


def describe_phrases(
    sound: np.ndarray, speech: np.ndarray, words: Sequence[HeardWord], pitch: np.ndarray
) -> list[Phrase]:
    """`sound` is levelled, at 16 kHz."""
    states = encode_phrases(sound, split_phrases(speech))
    return describe_encoded(states, speech, words, pitch, loudness_db(sound))


def encode_phrases(
    sound: np.ndarray,
    phrases: Sequence[np.ndarray],
    on_progress: Callable[[float], None] = lambda share: None,
) -> list[np.ndarray]:
    """The costly part of the evidence, which needs no more than each phrase's own sound."""
    encoder = load_encoder()

    def encode(stretches: np.ndarray) -> np.ndarray:
        first, last = (round(time * SAMPLE_RATE) for time in _with_margins(stretches))
        return encoder(sound[first:last].astype(np.float32))

    states = []
    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        for encoded in pool.map(encode, phrases):
            states.append(encoded)
            on_progress(len(states) / len(phrases))
    return states


def describe_encoded(
    states: Sequence[np.ndarray],
    speech: np.ndarray,
    words: Sequence[HeardWord],
    pitch: np.ndarray,
    loudness: np.ndarray,
) -> list[Phrase]:
    """A stretch in which no word was heard is a cough or a chair, and no phrase."""
    if not len(speech):
        return []
    middles = np.array([(word.start + word.end) / 2 for word in words])
    recording = Contours.cut(pitch, loudness, speech)
    phrases = []
    for stretches, (means, spreads) in zip(split_phrases(speech), states, strict=True):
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
    return np.array([probabilities.mean(), np.log(probabilities + LEAST_PROBABILITY).mean()])


def _with_margins(stretches: np.ndarray) -> tuple[float, float]:
    return max(stretches[0, 0] - MARGIN_SECONDS, 0), stretches[-1, 1] + MARGIN_SECONDS


def _within(times: np.ndarray, start: float, end: float) -> np.ndarray:
    return (times >= start) & (times <= end)
