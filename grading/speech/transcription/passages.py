"""Speech with its silences cut out, packed into the 30-second windows that Whisper hears."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from grading import spans
from grading.features import HeardWord
from grading.media.sound import SAMPLE_RATE
from grading.speech.acoustics.level import STEPS_PER_SECOND, loudness_db

WINDOW_SECONDS = 29.9
# Kept around each stretch of speech, for the soft sounds that the detector misses.
MARGIN_SECONDS = 0.15
LONGEST_STRETCH_SECONDS = 12.0
LONGEST_PHRASE_SECONDS = 4.0
# A phrase this long is more than a breath or a cough, and should have a word.
MIN_WORDED_SECONDS = 1.0
# No word lasts longer: the alignment has stretched it over speech that was skipped.
MAX_WORD_SECONDS = 2.0
LAST_SOUND_SECONDS = 0.1


@dataclass(frozen=True)
class Passage:
    """Stretches of the recording, played end to end on a clock of their own."""

    stretches: np.ndarray

    @property
    def seconds(self) -> float:
        return float(spans.lengths(self.stretches).sum())

    def cut_from(self, sound: np.ndarray) -> np.ndarray:
        samples = np.round(self.stretches * SAMPLE_RATE).astype(int)
        return np.concatenate([sound[start:end] for start, end in samples], dtype=np.float32)

    def overlaps(self, start: float, end: float) -> np.ndarray:
        """The stretches of the recording that the passage plays between two of its own times."""
        ends = np.cumsum(spans.lengths(self.stretches))
        own = np.column_stack([ends - spans.lengths(self.stretches), ends])
        return self.stretches + np.clip([start, end], own[:, :1], own[:, 1:]) - own

    def place(self, start: float, end: float) -> tuple[float, float]:
        """A word's times in the recording: within one stretch, so that none spans a pause."""
        start = min(start, self.seconds - 0.02)
        overlaps = self.overlaps(start, max(end, start + 0.02))
        first, last = overlaps[spans.lengths(overlaps).argmax()]
        return float(first), float(last)

    def placed(self, words: Sequence[HeardWord]) -> list[HeardWord]:
        """From the passage's clock to the recording's."""
        times = (self.place(word.start, word.end) for word in words)
        return [replace(w, start=a, end=b) for w, (a, b) in zip(words, times, strict=True)]


def pack(sound: np.ndarray, speech: np.ndarray) -> list[Passage]:
    widened = np.clip(speech + np.array([-1, 1]) * MARGIN_SECONDS, 0, len(sound) / SAMPLE_RATE)
    windows: list[list[tuple[float, float]]] = []
    room = 0.0
    for stretch in spans.merged(widened):
        for start, end in _split_at_breaths(sound, *stretch, longest=LONGEST_STRETCH_SECONDS):
            if end - start > room:
                windows.append([])
                room = WINDOW_SECONDS
            windows[-1].append((start, end))
            room -= end - start
    return [Passage(spans.merged(window)) for window in windows]


def phrases(sound: np.ndarray, speech: np.ndarray, passage: Passage) -> list[Passage]:
    """The passage cut at every pause, and wherever else it runs on for longer than a phrase."""
    cuts = spans.gaps(speech).mean(axis=1)
    return [
        Passage(np.array([piece]))
        for start, end in passage.stretches
        for a, b in pairwise([start, *cuts[(cuts > start) & (cuts < end)], end])
        for piece in _split_at_breaths(sound, a, b, longest=LONGEST_PHRASE_SECONDS)
    ]


def phrase_times(pieces: Sequence[Passage]) -> np.ndarray:
    """A row of start and end for each phrase, when they are played end to end."""
    edges = np.cumsum([0, *(piece.seconds for piece in pieces)])
    return np.column_stack([edges[:-1], edges[1:]])


def words_within(words: Sequence[HeardWord], start: float, end: float) -> list[HeardWord]:
    """By their ends, since a word's start reaches back over whatever came before it."""
    return [word for word in words if start <= word.end - LAST_SOUND_SECONDS < end]


def skips_speech(words: Sequence[HeardWord], times: np.ndarray) -> bool:
    """Whether a reading has passed over some of the phrases at these times."""
    starts = [0.0, *(word.start for word in words), times[-1, 1]]
    return np.diff(starts).max() > MAX_WORD_SECONDS or not all(
        words_within(words, *phrase) for phrase in spans.lasting(times, MIN_WORDED_SECONDS)
    )


def _split_at_breaths(
    sound: np.ndarray, start: float, end: float, *, longest: float
) -> list[tuple[float, float]]:
    pieces = []
    while end - start > longest:
        earliest = start + longest / 3
        latest = min(start + longest, end - 1)
        level = loudness_db(sound[round(earliest * SAMPLE_RATE) : round(latest * SAMPLE_RATE)])
        # Smoothed over 150 ms, as the closure of a "p" or "t" is quiet too but falls in a word.
        quietest = np.convolve(level, np.ones(15), "valid").argmin() + 7
        cut = earliest + quietest / STEPS_PER_SECOND
        pieces.append((start, cut))
        start = cut
    return [*pieces, (start, end)]
