"""Putting back the fillers that Whisper tidies away, where two witnesses agree on them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grading.features import HeardWord
from grading.speech.acoustics.level import loudness_db
from grading.speech.acoustics.timbre import timbre
from grading.speech.disfluencies import is_filler
from grading.speech.transcription.decoding import Window, read, timed_words
from grading.speech.transcription.fillers import find_fillers

# After a text like this, Whisper writes the fillers that it hears, and a few that it does not.
HESITANT_STYLE = "Umm, so, uh, I was, um, thinking about it."
NEAR_SECONDS = 0.3
MIN_STEPS = 30


def sure_fillers(window: Window, sound: np.ndarray) -> list[HeardWord]:
    """Those that the network finds and Whisper then writes too, on the passage's clock."""
    level = loudness_db(sound)
    found = find_fillers(window.states, timbre(sound), level) if len(level) >= MIN_STEPS else []
    if not found:
        return []
    (reading,) = read([window], "en", style=HESITANT_STYLE)
    written = [] if reading.loops else timed_words(reading)
    return [filler for filler in found if _has_filler_near(written, filler)]


def with_fillers(words: Sequence[HeardWord], fillers: Sequence[HeardWord]) -> list[HeardWord]:
    """The neighbours give back the time that the alignment had stretched them over."""
    for filler in fillers:
        if not _has_filler_near(words, filler):
            start, end = filler.start, filler.end
            place = sum(word.start + word.end < start + end for word in words)
            before, after = words[:place], words[place:]
            words = [
                *(replace(w, start=min(w.start, start), end=min(w.end, start)) for w in before),
                filler,
                *(replace(w, start=max(w.start, end), end=max(w.end, end)) for w in after),
            ]
    return list(words)


def _has_filler_near(words: Sequence[HeardWord], filler: HeardWord) -> bool:
    return any(
        is_filler(word.word, "en")
        and max(word.start, filler.start) - min(word.end, filler.end) < NEAR_SECONDS
        for word in words
    )
