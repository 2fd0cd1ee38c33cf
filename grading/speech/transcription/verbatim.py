"""Putting back the fillers and repeats that Whisper tidies away. No word of its own is lost."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grading.features import HeardWord
from grading.speech.acoustics.level import loudness_db
from grading.speech.acoustics.timbre import timbre
from grading.speech.disfluencies import MAX_WORDS_REPEATED, RIGHTLY_DOUBLED, is_filler
from grading.speech.transcription.fillers import find_fillers
from grading.speech.transcription.repetitions import Echo, find_echoes
from grading.speech.wording import letters

# Whisper starts a word up to this long before it sounds.
EARLY_SECONDS = 0.15
NEAR_SECONDS = 0.3
SHORTEST_STEPS = 30


def verbatim(words: list[HeardWord], sound: np.ndarray, states: np.ndarray) -> list[HeardWord]:
    """One window's English words, with its sound and encoder states, all on one clock."""
    colour, level = timbre(sound), loudness_db(sound)
    if len(level) < SHORTEST_STEPS:
        return words
    fillers = find_fillers(states, colour, level)
    for echo in find_echoes(colour, level):
        if not any(_overlap(filler, echo.start, echo.end) > 0 for filler in fillers):
            words = with_repeat(words, echo)
    for filler in fillers:
        words = with_filler(words, filler)
    return words


def with_filler(words: Sequence[HeardWord], filler: HeardWord) -> list[HeardWord]:
    near = (w for w in words if _overlap(w, filler.start, filler.end) > -NEAR_SECONDS)
    if any(is_filler(word.word, "en") for word in near):
        return list(words)
    place = sum(word.start + word.end < filler.start + filler.end for word in words)
    return _around(words[:place], [filler], words[place:])


def with_repeat(words: Sequence[HeardWord], echo: Echo) -> list[HeardWord]:
    start, end = echo.start - echo.lag, min(echo.end - echo.lag, echo.start)
    places = [i for i, w in enumerate(words) if start <= w.start + EARLY_SECONDS < end]
    overlaps = [_overlap(word, start, echo.end) for word in words]
    if max(overlaps, default=0) <= 0:
        return list(words)
    places = places[-MAX_WORDS_REPEATED:] or [int(np.argmax(overlaps))]
    before, phrase, after = words[: places[0]], [words[i] for i in places], words[places[-1] + 1 :]
    keys = [letters(word.word) for word in phrase]
    beside = [letters(word.word) for word in (*before[-len(keys) :][:1], *after[:1])]
    written_twice = len(set(keys)) < len(keys) or keys[0] in beside
    no_stumble = all(map(RIGHTLY_DOUBLED.fullmatch, keys))
    if written_twice or no_stumble or any(is_filler(word.word, "en") for word in phrase):
        return list(words)
    once = [replace(word, word=word.word.rstrip(".,?!")) for word in phrase]
    twice = [*_spread(once, start, end), *_spread(phrase, echo.start, echo.end)]
    return _around(before, twice, after)


def _overlap(word: HeardWord, start: float, end: float) -> float:
    return min(word.end, end) - max(word.start, start)


def _spread(words: Sequence[HeardWord], start: float, end: float) -> list[HeardWord]:
    edges = np.interp(
        np.cumsum([0, *(len(word.word) for word in words)]),
        [0, sum(len(word.word) for word in words)],
        [start, end],
    ).tolist()
    return [replace(word, start=edges[i], end=edges[i + 1]) for i, word in enumerate(words)]


def _around(
    before: Sequence[HeardWord], added: list[HeardWord], after: Sequence[HeardWord]
) -> list[HeardWord]:
    """The neighbours give back the time that the alignment had stretched them over."""
    start, end = added[0].start, added[-1].end
    return [
        *(replace(w, start=min(w.start, start), end=min(w.end, start)) for w in before),
        *added,
        *(replace(w, start=max(w.start, end), end=max(w.end, end)) for w in after),
    ]
