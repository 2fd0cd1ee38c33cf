"""The words and their times: greedy decoding of the speech alone, checked for Whisper's slips."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from faster_whisper.transcribe import get_compression_ratio

from grading.cores import CALLS_AT_ONCE
from grading.features import HeardWord
from grading.speech.decoding import Window, encode, read, timed_words
from grading.speech.language import spoken_language
from grading.speech.passages import Passage, pack

WINDOWS_PER_BATCH = 2
# Text that compresses better than this is Whisper repeating itself.
LOOP_COMPRESSION = 2.4
# No word lasts this long: the alignment has stretched it over speech that was skipped.
SKIPPED_SECONDS = 3.0
RETRIES = 2


@dataclass(frozen=True)
class Transcript:
    words: tuple[HeardWord, ...]
    language: str  # as spoken, which need not be the one that was asked for


def listen(
    sound: np.ndarray, speech: np.ndarray, language: str, on_progress: Callable[[float], None]
) -> Transcript:
    """Transcribe in `language`, unless there is strong evidence that another one is spoken."""
    listener = _Listener(sound, speech, language)
    listener.check_language()
    return Transcript(tuple(listener.hear_all(on_progress)), listener.language)


def transcribe(
    sound: np.ndarray, speech: np.ndarray, language: str, on_progress: Callable[[float], None]
) -> list[HeardWord]:
    """Transcribe in `language`, whatever is spoken."""
    return _Listener(sound, speech, language).hear_all(on_progress)


class _Listener:
    def __init__(self, sound: np.ndarray, speech: np.ndarray, language: str) -> None:
        self.sound = sound
        self.language = language
        self.passages = pack(sound, speech)
        self.sampled: dict[int, Window] = {}

    def check_language(self) -> None:
        def sample(index: int) -> Window:
            self.sampled[index] = encode(self.sound, self.passages[index])
            return self.sampled[index]

        seconds = [passage.seconds for passage in self.passages]
        self.language = spoken_language(self.language, seconds, sample)

    def hear_all(self, on_progress: Callable[[float], None]) -> list[HeardWord]:
        indices = range(len(self.passages))
        size = max(1, min(WINDOWS_PER_BATCH, len(indices) // CALLS_AT_ONCE))
        batches = [indices[first : first + size] for first in indices[::size]]
        words: list[HeardWord] = []
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            for done, heard in enumerate(pool.map(self._hear_batch, batches), 1):
                words += heard
                on_progress(done / len(batches))
        return sorted(words, key=lambda word: word.start)

    def _hear_batch(self, indices: range) -> list[HeardWord]:
        windows = [self.sampled.get(i) or encode(self.sound, self.passages[i]) for i in indices]
        return self._hear(windows, RETRIES)

    def _hear(self, windows: Sequence[Window], retries: int) -> list[HeardWord]:
        words: list[HeardWord] = []
        for window, reading in zip(windows, read(windows, self.language), strict=True):
            passage, aligned = window.passage, timed_words(window, reading, self.language)
            if _loops(aligned):
                half = passage.seconds / 2
                again = [passage.part(0, half), passage.part(half, passage.seconds)]
            else:
                skipped = [(a, b) for a, b in _strides(aligned, passage) if b - a > SKIPPED_SECONDS]
                # A passage with nothing heard would only give the same again.
                again = [passage.part(*span) for span in skipped] if aligned and retries else []
                words += [
                    HeardWord(word.word, *passage.place(word.start, word.end), word.confidence)
                    for word in aligned
                    if not (again and any(a <= word.start < b for a, b in skipped))
                ]
            if again and retries:
                words += self._hear([encode(self.sound, part) for part in again], retries - 1)
        return words


def _loops(words: list[HeardWord]) -> bool:
    text = " ".join(word.word for word in words)
    return bool(text) and get_compression_ratio(text) > LOOP_COMPRESSION


def _strides(words: list[HeardWord], passage: Passage) -> list[tuple[float, float]]:
    """From each word's start to the next one's, and from and to the passage's ends."""
    starts = [0.0, *(word.start for word in words), passage.seconds]
    return list(pairwise(starts))
