"""The words and their times: greedy decoding of the speech alone, checked for Whisper's slips."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from grading import spans
from grading.features import HeardWord
from grading.runtime.cores import CALLS_AT_ONCE
from grading.runtime.memory import give_memory_back
from grading.speech.transcription.decoding import Reading, Window, encode, read, timed_words
from grading.speech.transcription.language_detection import spoken_language
from grading.speech.transcription.passages import Passage, pack, phrases
from grading.speech.transcription.verbatim import verbatim

# A step of the decoder takes only twice as long for four windows as for one.
WINDOWS_PER_BATCH = 4
# No word lasts this long: the alignment has stretched it over speech that was skipped.
SKIPPED_SECONDS = 3.0
# With more skipped than this, the times of the other words mean nothing either.
MAX_SKIPPED_SHARE = 0.3
# The words that a loop adds have no sound to align with, and are squeezed below this.
SHORTEST_WORD_SECONDS = 0.08


class Listener:
    """Hears the passages in `language`. By default they are all of the speech."""

    def __init__(
        self,
        sound: np.ndarray,
        speech: np.ndarray,
        language: str,
        passages: list[Passage] | None = None,
    ) -> None:
        self.sound = sound
        self.speech = speech
        self.language = language
        self.passages = pack(sound, speech) if passages is None else passages
        self._sampled: dict[int, Window] = {}

    def check_language(self) -> None:
        """Change to another language if there is strong evidence that it is the one spoken."""

        def sample(index: int) -> Window:
            self._sampled[index] = self._window(index)
            return self._sampled[index]

        seconds = [passage.seconds for passage in self.passages]
        self.language = spoken_language(self.language, seconds, sample)

    def hear_all(
        self, on_progress: Callable[[float], None] = lambda share: None
    ) -> list[HeardWord]:
        indices = range(len(self.passages))
        words: list[HeardWord] = []
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            for first in indices[::WINDOWS_PER_BATCH]:
                windows = list(pool.map(self._window, indices[first : first + WINDOWS_PER_BATCH]))
                for heard in pool.map(self._hear, windows, read(windows, self.language)):
                    words += heard
                give_memory_back()
                on_progress((first + len(windows)) / len(indices))
        return sorted(words, key=lambda word: word.start)

    def _window(self, index: int) -> Window:
        return self._sampled.get(index) or encode(self.sound, self.passages[index])

    def _hear(self, window: Window, reading: Reading) -> list[HeardWord]:
        """A loop or a skip is heard again phrase by phrase, where Whisper cannot lose count."""
        passage = window.passage
        if reading.is_noise:
            return []
        words = [] if reading.loops else timed_words(window, reading, self.language)
        starts = [0.0, *(word.start for word in words), passage.seconds]
        skipped = spans.merged(s for s in pairwise(starts) if s[1] - s[0] > SKIPPED_SECONDS)
        if not words or spans.lengths(skipped).sum() > MAX_SKIPPED_SHARE * passage.seconds:
            return self._hear_again(phrases(self.sound, self.speech, passage))
        heard = self._placed(window, words)
        for part in (passage.part(*span) for span in skipped):
            start, end = part.stretches[0, 0], part.stretches[-1, 1]
            outside = [word for word in heard if not start <= word.start + 1e-6 < end]
            if again := self._hear_again([part]):
                heard = outside + again
        return heard

    def _hear_again(self, passages: Sequence[Passage]) -> list[HeardWord]:
        heard: list[HeardWord] = []
        for passage in passages:
            window = encode(self.sound, passage)
            (reading,) = read([window], self.language)
            words = [] if reading.is_noise else timed_words(window, reading, self.language)
            if reading.loops:
                words = [word for word in words if word.end - word.start >= SHORTEST_WORD_SECONDS]
            heard += self._placed(window, words)
        return heard

    def _placed(self, window: Window, words: list[HeardWord]) -> list[HeardWord]:
        """On the recording's clock, and in English with the stumbles put back."""
        if words and self.language == "en":
            words = verbatim(words, window.passage.cut_from(self.sound), window.states)
        return [
            HeardWord(word.word, *window.passage.place(word.start, word.end), word.confidence)
            for word in words
        ]
