"""A passage heard by the larger model: each part in its own language, and no phrase left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise
from math import ceil

import numpy as np

from grading import spans
from grading.features import HeardWord
from grading.runtime.pretrained import LARGER_SPEECH_MODEL
from grading.speech.chinese import as_characters
from grading.speech.transcription.decoding import (
    Reading,
    Window,
    encode,
    language_odds,
    read,
    timed_words,
)
from grading.speech.transcription.encoder import FULL_WINDOW_SECONDS
from grading.speech.transcription.language_detection import (
    confirmed_language,
    expected_language,
    language_runs,
    runs_of,
)
from grading.speech.transcription.passages import (
    MIN_WORDED_SECONDS,
    Passage,
    phrase_times,
    phrases,
    skips_speech,
)
from grading.speech.transcription.whisper import larger_model

BEAMS = 5
# Without this, Mandarin comes with no punctuation, and its English terms are often translated.
# It says: "These are Mandarin sentences, with 'slide' and 'deadline' mixed in."
STYLES = {"zh": "以下是普通话的句子，夹着slide和deadline。"}  # noqa: RUF001
MIN_COPIED_CHARACTERS = 4
# The default model hears brief English as well in a short window, for a third of the cost.
MIN_WINDOW_SECONDS, MAX_SHORT_WINDOW_SECONDS, SILENCE_SECONDS = 10, 15, 4
# The words that a loop adds have no sound to align with, and are squeezed below this.
MIN_WORD_SECONDS = 0.08


@dataclass(frozen=True)
class Run:
    """Speech in one language, with its words on the recording's clock."""

    passage: Passage
    language: str
    words: list[HeardWord]


class SecondPass:
    """Its parts are ranges of the passage's phrases. Each is encoded and read only once."""

    def __init__(self, sound: np.ndarray, speech: np.ndarray, passage: Passage) -> None:
        self._sound = sound
        self._speech = speech
        self._model = larger_model()
        self._phrases = phrases(sound, speech, passage)
        self._windows: dict[tuple[range, int], Window] = {}
        self._readings: dict[tuple[range, str], Reading] = {}

    def hear(self, allowed: Sequence[str]) -> list[Run]:
        whole, expected = range(len(self._phrases)), expected_language(allowed)
        languages = []
        for part, language in language_runs(self._window(whole), self._times(whole), expected):
            confirmed = expected if language == expected else self._language(part, allowed)
            languages += [confirmed] * len(part)
        return [
            Run(self._passage(part), language, self._words(part, language))
            for part, language in runs_of(languages)
        ]

    def _words(self, part: range, language: str) -> list[HeardWord]:
        """A loop or a skip is heard again in halves, where Whisper has less to lose count of."""
        reading = self._reading(part, language)
        if reading.is_noise:
            return []
        halves = self._halves(part)
        again = (word for half in halves for word in self._words(half, language))
        if reading.loops and halves:
            return list(again)
        words = timed_words(reading)
        if reading.loops:
            words = [word for word in words if word.end - word.start >= MIN_WORD_SECONDS]
        placed = reading.window.passage.placed(as_characters(words) if language == "zh" else words)
        skips = skips_speech(words, self._times(part))
        return max(placed, list(again), key=len) if skips else placed

    def _language(self, part: range, allowed: Sequence[str]) -> str:
        odds = language_odds(self._window(part))
        return confirmed_language(odds, allowed, partial(self._reading, part))

    def _halves(self, part: range) -> list[range]:
        """Cut at a long pause near the middle. None is so short that it could be a mere breath."""
        borders = np.array([self._phrases[index].stretches[0, 0] for index in part[1:]])
        pauses = spans.gaps(self._speech)
        inside = (pauses[:, :1] <= borders) & (borders <= pauses[:, 1:])
        silence = np.clip(spans.lengths(pauses) @ inside, 0.05, 1.0)
        times = self._times(part)
        shorter_half = np.minimum(times[1:, 0], times[-1, 1] - times[1:, 0])
        merits = silence * shorter_half * (shorter_half >= MIN_WORDED_SECONDS)
        if not merits.any():
            return []
        cut = 1 + int(merits.argmax())
        return [part[:cut], part[cut:]]

    def _reading(self, part: range, language: str) -> Reading:
        if (part, language) not in self._readings:
            reading = _read(self._window(part, full=language != "en"), language)
            triples = list(pairwise(pairwise(reading.tokens)))
            # In a short window Whisper can miss the end, and write the same words once more.
            if len(set(triples)) < len(triples):
                full = self._window(part, full=True)
                reading = reading if full is reading.window else _read(full, language)
            self._readings[part, language] = reading
        return self._readings[part, language]

    def _window(self, part: range, *, full: bool = False) -> Window:
        passage = self._passage(part)
        seconds = max(ceil(passage.seconds) + SILENCE_SECONDS, MIN_WINDOW_SECONDS)
        if full or seconds > MAX_SHORT_WINDOW_SECONDS or self._model != LARGER_SPEECH_MODEL:
            seconds = FULL_WINDOW_SECONDS
        if (part, seconds) not in self._windows:
            self._windows[part, seconds] = encode(self._sound, passage, self._model, seconds)
        return self._windows[part, seconds]

    def _passage(self, part: range) -> Passage:
        return Passage(spans.union(*(self._phrases[index].stretches for index in part)))

    def _times(self, part: range) -> np.ndarray:
        return phrase_times(self._phrases[part.start : part.stop])


def _read(window: Window, language: str) -> Reading:
    style = STYLES.get(language, "")
    (reading,) = read([window], language, beams=BEAMS, style=style)
    # Where it understands little, Whisper writes out the style's own words.
    copied = SequenceMatcher(a=reading.text, b=re.sub("[a-z]", "", style)).find_longest_match()
    if copied.size >= MIN_COPIED_CHARACTERS:
        (reading,) = read([window], language, beams=BEAMS)
    return reading
