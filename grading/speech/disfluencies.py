"""Where speech stumbles, read from the stored words and stretches of speech."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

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
# These are words too, and fillers only where punctuation sets them apart: 额, but not 金额.
FILLERS_APART = re.compile(r"(?<!\w)(?:额|額|那[个個])(?=[，、…])")  # noqa: RUF001
# A longer phrase is said again for effect.
MAX_WORDS_REPEATED = 3
MAX_WORDS_RESTARTED = 4
# Any other word may be doubled on purpose: "very very", "again and again", "I told you you were".
STUMBLED_ON = re.compile(
    r"i|im|ive|we|weve|he|hes|she|shes|they|theyre|its|thats|theres|"
    r"the|a|an|my|our|your|their|these|and|but|or|if|because|when|which|of|to|for|with|from|at"
)
# These are a stumble only in a phrase with one of those: "we can, we can".
STUMBLED_BESIDE = re.compile(r"am|is|are|was|were|have|has|can|will|would|do|dont|in|it|that|think")
SENTENCE_END = re.compile(r"(?<!\.)[.?!]\W?$")
BROKEN_OFF = ("-", "—", "...", "…")


def is_filler(word: str, language: str) -> bool:
    # "5 mm" and "the ER" are no fillers.
    if language not in FILLERS or word.rstrip(".,") == "mm" or word[:2].isupper():
        return False
    return bool(re.fullmatch(FILLERS[language], letters(word)))


def find_fillers(words: Sequence[HeardWord], language: str) -> list[bool]:
    """Whether each word is one. `language` stands for the words that name none."""
    found = [is_filler(word.word, word.language or language) for word in words]
    starts = list(accumulate((len(word.word) for word in words), initial=0))
    for match in FILLERS_APART.finditer("".join(word.word for word in words)):
        for place in range(bisect_left(starts, match.start()), bisect_left(starts, match.end())):
            found[place] = True
    return found


def mark(
    words: Sequence[HeardWord], speech: np.ndarray, language: str, lost: np.ndarray | None = None
) -> list[Disfluency | None]:
    """One mark for each word. Repeats and restarts are told in English only.

    `language` stands for the words that name none.
    """
    marks: list[Disfluency | None] = [
        "filler" if found else None for found in find_fillers(words, language)
    ]
    places = [place for place, found in enumerate(marks) if not found]
    for spoken, group in groupby(places, lambda place: words[place].language or language):
        if spoken == "en":
            run = list(group)
            texts = [words[place].word for place in run]
            for index in _restarts(texts):
                marks[run[index]] = "restart"
            for index in _repeats(texts):
                marks[run[index]] = "repeat"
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
    """The words that say again what was just said, where that can only be a stumble."""
    keys = [letters(text) for text in texts]
    for count in range(1, MAX_WORDS_REPEATED + 1):
        for again in range(count, len(keys) - count + 1):
            phrase = keys[again : again + count]
            if phrase != keys[again - count : again] or SENTENCE_END.search(texts[again - 1]):
                continue
            others = [key for key in phrase if not STUMBLED_ON.fullmatch(key)]
            if len(others) < count and all(map(STUMBLED_BESIDE.fullmatch, others)):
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
