"""Features of a talk with a given text, which need no recording."""

import re

from grading.features import HeardWord
from grading.languages import HAN
from tests.synthetic_features import features

WORD_SECONDS = 0.4


def heard(text, confidence=0.9, start=0.0):
    words = re.findall(rf"[{HAN}][^\w\s]*|[^\s{HAN}]+", text)
    starts = (start + index * WORD_SECONDS for index in range(len(words)))
    return tuple(
        HeardWord(w, at, at + 0.35, confidence) for w, at in zip(words, starts, strict=True)
    )


def talk(text="", words=None, **fields):
    words = heard(text) if words is None else words
    return features(max(words[-1].end, 1.0) if words else 30.0, words=words, **fields)
