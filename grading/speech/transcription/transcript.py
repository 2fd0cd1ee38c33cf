"""The words and their times: a fast model's draft, and a second pass where that is unsure."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from grading import spans
from grading.features import HeardWord
from grading.languages import language_codes, wants_traditional
from grading.runtime.cores import CALLS_AT_ONCE
from grading.runtime.device import device_of, falls_back
from grading.runtime.memory import give_memory_back
from grading.runtime.pretrained import SPEECH_MODEL
from grading.speech.chinese import in_script
from grading.speech.transcription.decoding import (
    Reading,
    Window,
    encode,
    language_odds,
    read,
    timed_words,
)
from grading.speech.transcription.encoder import load_encoder
from grading.speech.transcription.passages import (
    MIN_WORDED_SECONDS,
    Passage,
    pack,
    phrase_times,
    phrases,
    skips_speech,
    words_within,
)
from grading.speech.transcription.second_pass import Run, SecondPass
from grading.speech.transcription.verbatim import sure_fillers, with_fillers
from grading.speech.transcription.whisper import NAME, larger_model, load_whisper

# A step of the decoder takes only twice as long for four windows as for one.
WINDOWS_PER_BATCH = 4
# A draft stands if it reaches all three. The fit is a token's mean log probability.
MIN_SURE_FIT = -0.25
MIN_PHRASE_CONFIDENCE = 0.5
MIN_ENGLISH_PROBABILITY = 0.6


@dataclass(frozen=True)
class Transcript:
    words: list[HeardWord]
    # The English as the first model heard it. The oral scorer was fitted on that model's doubts.
    draft: list[HeardWord]
    not_english: np.ndarray  # rows of start and end


@falls_back(NAME)
def load_recognisers() -> None:
    load_whisper()
    load_encoder(SPEECH_MODEL)
    load_whisper(larger_model())
    if device_of(NAME) == "cpu":
        load_encoder(larger_model())


def transcribe(
    sound: np.ndarray,
    speech: np.ndarray,
    languages: str = "en",
    passages: Sequence[Passage] | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Transcript:
    """`languages` are the allowed ones, as in `en,zh`. By default all of the speech is heard."""
    passages = pack(sound, speech) if passages is None else passages
    listener = _Listener(sound, speech, languages)
    parts: list[Transcript] = []
    for first in range(0, len(passages), WINDOWS_PER_BATCH):
        batch = passages[first : first + WINDOWS_PER_BATCH]
        parts += listener.hear(batch)
        give_memory_back()
        on_progress((first + len(batch)) / len(passages))
    return Transcript(
        sorted((word for part in parts for word in part.words), key=lambda word: word.start),
        [word for part in parts for word in part.draft],
        spans.union(*(part.not_english for part in parts)),
    )


@dataclass(frozen=True)
class _Listener:
    sound: np.ndarray
    speech: np.ndarray
    languages: str

    @falls_back(NAME)
    def hear(self, passages: Sequence[Passage]) -> list[Transcript]:
        with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
            if "en" in language_codes(self.languages):
                windows = list(pool.map(self._encode, passages))
                heard = pool.map(self._hear_drafted, read(windows, "en"))
            else:
                heard = pool.map(self._hear_again, passages)
            return [part for parts in heard for part in parts]

    def _encode(self, passage: Passage) -> Window:
        return encode(self.sound, passage)

    def _hear_drafted(self, reading: Reading) -> list[Transcript]:
        window, draft = reading.window, self._draft(reading)
        if self._is_sure(reading, draft):
            return [self._english(window, draft, window.passage.placed(draft))]
        return self._hear_again(window.passage, (window, draft))

    def _draft(self, reading: Reading) -> list[HeardWord]:
        """On the passage's clock. It is empty after noise, a loop or a skip."""
        words = [] if reading.loops or reading.is_noise else timed_words(reading)
        return [] if skips_speech(words, self._phrase_times(reading.window)) else words

    def _is_sure(self, reading: Reading, draft: Sequence[HeardWord]) -> bool:
        if not draft or reading.fit < MIN_SURE_FIT:
            return False
        # One sentence in another language hardly moves the whole window's figures.
        for times in spans.lasting(self._phrase_times(reading.window), MIN_WORDED_SECONDS):
            if fmean(w.confidence for w in words_within(draft, *times)) < MIN_PHRASE_CONFIDENCE:
                return False
        return language_odds(reading.window)["en"] >= MIN_ENGLISH_PROBABILITY

    def _hear_again(
        self, passage: Passage, drafted: tuple[Window, list[HeardWord]] | None = None
    ) -> list[Transcript]:
        runs = SecondPass(self.sound, self.speech, passage).hear(language_codes(self.languages))
        return [self._finished(run, drafted if len(runs) == 1 else None) for run in runs]

    def _finished(self, run: Run, drafted: tuple[Window, list[HeardWord]] | None) -> Transcript:
        if run.language != "en":
            words = in_script(run.words, is_traditional=wants_traditional(self.languages))
            return Transcript(words, [], run.passage.stretches)
        if drafted is None:
            window = self._encode(run.passage)
            drafted = window, self._draft(*read([window], "en"))
        return self._english(*drafted, run.words)

    def _english(
        self, window: Window, draft: Sequence[HeardWord], words: list[HeardWord]
    ) -> Transcript:
        if not words:
            return Transcript([], [], spans.none())
        passage = window.passage
        fillers = passage.placed(sure_fillers(window, passage.cut_from(self.sound)))
        return Transcript(
            with_fillers(words, fillers),
            with_fillers(passage.placed(draft) or words, fillers),
            spans.none(),
        )

    def _phrase_times(self, window: Window) -> np.ndarray:
        return phrase_times(phrases(self.sound, self.speech, window.passage))
