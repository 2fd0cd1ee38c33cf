"""Where speech stumbles, read from the stored words and stretches of speech."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np

from grading import spans
from grading.assessment import Disfluency
from grading.criteria import LONG_PAUSE_SECONDS
from grading.features import HeardWord
from grading.speech.wording import letters

# By language, since "um" and "er" are words in German.
FILLERS = {
    "en": "u+h*m+|u+h+|e+r+m*|e+h+m*|a+h+m*|h+m+|mm+",
    "de": "ä+h*m*|ö+h+m*|h+m+",
    "es": "e+h+m*|e+m+",
    "fr": "h?e+u+h+|h+m+",
    "zh": "嗯|呃",
}
# A longer phrase is said again for effect.
MAX_WORDS_REPEATED = 3
MAX_WORDS_RESTARTED = 4
RIGHTLY_DOUBLED = re.compile(
    r"had|very|really|many|much|long|far|no|yes|bye|ha|"
    r"[\d.]+|oh|zero|one|two|three|four|five|six|seven|eight|nine"
)
SENTENCE_END = re.compile(r"(?<!\.)[.?!]\W?$")
BROKEN_OFF = ("-", "—", "...", "…")


def is_filler(word: str, language: str) -> bool:
    # "5 mm" and "the ER" are no fillers.
    if language not in FILLERS or word.rstrip(".,") == "mm" or word[:2].isupper():
        return False
    return bool(re.fullmatch(FILLERS[language], letters(word)))


def mark(
    words: Sequence[HeardWord], speech: np.ndarray, language: str, lost: np.ndarray | None = None
) -> list[Disfluency | None]:
    """One mark for each word. Repeats and restarts are told in English only."""
    marks: list[Disfluency | None] = [
        "filler" if is_filler(word.word, language) else None for word in words
    ]
    places = [place for place, found in enumerate(marks) if not found]
    if language == "en":
        texts = [words[place].word for place in places]
        for index in _restarts(texts):
            marks[places[index]] = "restart"
        for index in _repeats(texts):
            marks[places[index]] = "repeat"
    middles = [(words[place].start + words[place].end) / 2 for place in places]
    for start, end in long_pauses(speech, lost):
        if 0 < (index := bisect_left(middles, (start + end) / 2)) < len(places):
            marks[places[index]] = "pause"
    return marks


def long_pauses(speech: np.ndarray, lost: np.ndarray | None = None) -> np.ndarray:
    """Silence before the first word and after the last is not a pause, nor is lost sound."""
    pauses = spans.gaps(speech) if lost is None else spans.without(spans.gaps(speech), lost)
    return pauses[spans.lengths(pauses) > LONG_PAUSE_SECONDS]


def _repeats(texts: Sequence[str]) -> Iterator[int]:
    """The words that say again what was just said."""
    keys = [letters(text) for text in texts]
    for count in range(1, MAX_WORDS_REPEATED + 1):
        for again in range(count, len(keys) - count + 1):
            phrase = keys[again : again + count]
            if phrase != keys[again - count : again] or all(map(RIGHTLY_DOUBLED.fullmatch, phrase)):
                continue
            # "I like it. It is good."
            if count > 1 or not SENTENCE_END.search(texts[again - 1]):
                yield from range(again, again + count)


def _restarts(texts: Sequence[str]) -> Iterator[int]:
    """The words of a beginning that is broken off and made anew: "we went... we drove home"."""
    keys = [letters(text) for text in texts]
    for last, text in enumerate(texts[:-1]):
        if not text.endswith(BROKEN_OFF):
            continue
        for first in range(last, max(last - MAX_WORDS_RESTARTED, -1), -1):
            anew = keys[last + 1 : 2 * last + 2 - first]
            if keys[first : last + 1] == anew:
                break
            if keys[first] == anew[0] or (first == last and anew[0].startswith(keys[last])):
                yield from range(first, last + 1)
                break
