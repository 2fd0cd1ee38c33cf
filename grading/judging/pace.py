"""How fast a talk goes: in characters where it is in Mandarin, and in words elsewhere."""

import re
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from grading import spans
from grading.features import Features, HeardWord
from grading.languages import HAN, pace_measure
from grading.speech.disfluencies import find_fillers

# A shorter stretch of a second language is a borrowed term or a quotation, and has no pace.
MIN_STRETCH_SECONDS = 5.0
MIN_SECOND_LANGUAGE_SECONDS = 10.0
# Written without spaces: a transcript's pieces are scraps, and no words to count.
UNCOUNTED_LANGUAGES = frozenset({"bo", "ja", "km", "lo", "my", "th"})


class Pace(NamedTuple):
    stretches: np.ndarray
    # The middle of each word or character that is said in them.
    times: np.ndarray

    @property
    def per_minute(self) -> float:
        return round(60 * len(self.times) / spans.total(self.stretches), 1)


def _measure_of(language: str) -> str | None:
    return None if language in UNCOUNTED_LANGUAGES else pace_measure(language)


def talk_time(features: Features) -> np.ndarray:
    """From the first speech to the last, without the stretches whose sound is lost."""
    return spans.without(spans.merged(features.speech, np.inf), features.lost_in("sound"))


def find_paces(features: Features) -> dict[str, Pace]:
    """By measure. A pause at a change of language counts towards the most spoken one."""
    fillers = find_fillers(features.words, features.language)
    spoken = compress(features.words, np.logical_not(fillers))
    runs = [
        (name, list(run))
        for name, run in groupby(spoken, lambda w: _measure_of(w.language or features.language))
    ]
    talk, main = talk_time(features), _measure_of(features.language)
    paces = {}
    for name in {name for name, _ in runs if name}:
        own = spans.merged((run[0].start, run[-1].end) for each, run in runs if each == name)
        others = spans.merged((run[0].start, run[-1].end) for each, run in runs if each != name)
        if name == main:
            stretches = spans.without(talk, others)
        else:
            long_enough = spans.lasting(own, MIN_STRETCH_SECONDS)
            stretches = spans.without(long_enough, features.lost_in("sound"))
        if spans.total(stretches) > (0 if name == main else MIN_SECOND_LANGUAGE_SECONDS):
            words = [word for each, run in runs if each == name for word in run]
            times = np.repeat([(w.start + w.end) / 2 for w in words], [_count(w) for w in words])
            # A word's time may lie just outside the speech that was found.
            counted = ~spans.holds(features.lost_in("sound"), times)
            if name != main:
                counted = spans.holds(stretches, times)
            paces[name] = Pace(stretches, times[counted])
    return paces


def _count(word: HeardWord) -> int:
    """In Mandarin a digit is said as a character."""
    return max(1, len(re.findall(rf"[{HAN}\d]", word.word))) if word.language == "zh" else 1
