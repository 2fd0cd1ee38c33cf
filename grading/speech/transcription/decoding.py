"""Whisper's steps on one window each: encode once, then read in any language and time the words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from ctranslate2 import StorageView
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio

from grading.features import HeardWord
from grading.runtime.device import device_of, falls_back
from grading.speech.transcription.encoder import window_spectrogram, window_states
from grading.speech.transcription.passages import Passage
from grading.speech.transcription.whisper import NAME, load_whisper

FRAMES_PER_SECOND = 100
MAX_TOKENS_PER_SECOND = 12
# Text that compresses better than this repeats itself, truly or not.
LOOP_COMPRESSION = 2.4
# Whisper's own rule for a window without speech.
NOISE_PROBABILITY, NOISE_FIT = 0.6, -1.0


@dataclass(frozen=True, eq=False)
class Window:
    passage: Passage
    states: np.ndarray


@dataclass(frozen=True)
class Reading:
    tokens: list[int]
    fit: float  # the mean log probability of a token
    no_speech: float  # Whisper's probability that nobody speaks

    @property
    def loops(self) -> bool:
        text = load_whisper().hf_tokenizer.decode(self.tokens)
        return get_compression_ratio(text) > LOOP_COMPRESSION

    @property
    def is_noise(self) -> bool:
        return self.no_speech > NOISE_PROBABILITY and (self.fit < NOISE_FIT or self.loops)


@falls_back(NAME)
def encode(sound: np.ndarray, passage: Passage) -> Window:
    cut = passage.cut_from(sound)
    if device_of(NAME) == "cpu":
        return Window(passage, window_states(cut))
    spectrogram = StorageView.from_array(window_spectrogram(cut))
    return Window(passage, np.array(load_whisper().model.encode(spectrogram, to_cpu=True))[0])


@falls_back(NAME)
def language_odds(window: Window) -> dict[str, float]:
    (odds,) = load_whisper().model.detect_language(_states([window]))
    return {token.strip("<|>"): probability for token, probability in odds}


@falls_back(NAME)
def read(windows: Sequence[Window], language: str) -> list[Reading]:
    whisper, tokenizer = load_whisper(), _tokenizer(language)
    prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
    most_tokens = 20 + ceil(MAX_TOKENS_PER_SECOND * max(w.passage.seconds for w in windows))
    results = whisper.model.generate(
        _states(windows),
        [prompt] * len(windows),
        beam_size=1,
        # The library stops at half of this, to leave room for a prompt.
        max_length=min(whisper.max_length, 2 * most_tokens),
        return_scores=True,
        return_no_speech_prob=True,
    )
    return [
        Reading([t for t in r.sequences_ids[0] if t < tokenizer.eot], r.scores[0], r.no_speech_prob)
        for r in results
    ]


@falls_back(NAME)
def timed_words(window: Window, reading: Reading, language: str) -> list[HeardWord]:
    """On the passage's own clock."""
    if not reading.tokens:
        return []
    frames = max(2, round(window.passage.seconds * FRAMES_PER_SECOND))
    (alignment,) = load_whisper().find_alignment(
        _tokenizer(language), [reading.tokens], _states([window]), frames
    )
    return _with_punctuation(alignment)


def _tokenizer(language: str) -> Tokenizer:
    return Tokenizer(load_whisper().hf_tokenizer, True, "transcribe", language)


def _states(windows: Sequence[Window]) -> StorageView:
    return StorageView.from_array(np.stack([window.states for window in windows]))


def _with_punctuation(alignment: list[dict]) -> list[HeardWord]:
    """Whisper aligns a comma or the "'s" of a word on its own; here they join their word."""
    words: list[HeardWord] = []
    opening = ""
    for piece in alignment:
        # A held vowel can come out as a hundred letters.
        text = re.sub(r"([^\W\d])\1{3,}", r"\1\1\1", piece["word"])
        spoken = any(letter.isalnum() for letter in text)
        attached = words and not opening and text[:1] != " " and (text.isascii() or not spoken)
        if attached:
            last = words[-1]
            end = float(piece["end"]) if spoken else last.end
            words[-1] = HeardWord(last.word + text, last.start, end, last.confidence)
        elif spoken:
            times = float(piece["start"]), float(piece["end"])
            words.append(HeardWord(opening + text.strip(), *times, float(piece["probability"])))
            opening = ""
        elif text.strip() in "\"'“‘«¿¡$€£":  # noqa: RUF001
            opening += text.strip()
    return words
