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
    sound: np.ndarray,
    speech: np.ndarray,
    words: Sequence[HeardWord],
    pitch: np.ndarray,
    on_progress: Callable[[float], None] = lambda share: None,
) -> list[Phrase]:
    """A stretch in which no word was heard is a cough or a chair, and no phrase."""
    middles = np.array([(word.start + word.end) / 2 for word in words])
    worded = [
        (stretches, list(compress(words, within)))
        for stretches in split_phrases(speech)
        if (within := _within(middles, *_with_margins(stretches))).any()
    ]
    if not worded:
        return []
    encoder = load_encoder()
    loudness = loudness_db(sound)
    recording = Contours.cut(pitch, loudness, speech)

    def describe(stretches: np.ndarray, said: list[HeardWord]) -> Phrase:
        start, end = float(stretches[0, 0]), float(stretches[-1, 1])
        first, last = (round(time * SAMPLE_RATE) for time in _with_margins(stretches))
        contours = Contours.cut(pitch, loudness, stretches)
        means, spreads = encoder(sound[first:last].astype(np.float32))
        pace = _pace(said, end - start)
        evidence = Evidence(means, spreads, prosody(contours), pace, _recognition(said))
        return Phrase(start, end, evidence, expressiveness(contours, recording))

    phrases = []
    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        for phrase in pool.map(lambda pair: describe(*pair), worded):
            phrases.append(phrase)
            on_progress(len(phrases) / len(worded))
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
