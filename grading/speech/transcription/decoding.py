"""Whisper's steps on one window each: encode once, then read in any language and time the words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from ctranslate2 import StorageView
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio

from grading.features import HeardWord
from grading.runtime.device import device_of
from grading.runtime.pretrained import SPEECH_MODEL, HubModel
from grading.speech.transcription.encoder import (
    FRAMES_PER_SECOND,
    FULL_WINDOW_SECONDS,
    window_spectrogram,
    window_states,
)
from grading.speech.transcription.passages import LONGEST_PHRASE_SECONDS, Passage
from grading.speech.transcription.whisper import NAME, load_whisper

STATES_PER_SECOND = 50
MAX_TOKENS_PER_SECOND = 12
# Text that compresses better than this repeats itself, truly or not.
LOOP_COMPRESSION = 2.4
# Whisper's own rule for a window without speech.
NOISE_PROBABILITY, NOISE_FIT = 0.6, -1.0
# A cough or a bang that is heard alone gets a "Thank you", so a lone phrase has a stricter rule.
PHRASE_NOISE_PROBABILITY, PHRASE_NOISE_FIT = 0.35, -0.6


@dataclass(frozen=True, eq=False)
class Window:
    model: HubModel
    passage: Passage
    states: np.ndarray


@dataclass(frozen=True)
class Reading:
    window: Window
    language: str
    tokens: list[int]
    fit: float  # the mean log probability of a token
    no_speech: float  # Whisper's probability that nobody speaks

    @property
    def text(self) -> str:
        return _tokenizer(self.window, self.language).decode(self.tokens)

    @property
    def loops(self) -> bool:
        return get_compression_ratio(self.text) > LOOP_COMPRESSION

    @property
    def is_noise(self) -> bool:
        probability, fit = NOISE_PROBABILITY, NOISE_FIT
        if self.window.passage.seconds <= LONGEST_PHRASE_SECONDS:
            probability, fit = PHRASE_NOISE_PROBABILITY, PHRASE_NOISE_FIT
        return self.no_speech > probability and (self.fit < fit or self.loops)


def encode(
    sound: np.ndarray,
    passage: Passage,
    model: HubModel = SPEECH_MODEL,
    seconds: int = FULL_WINDOW_SECONDS,
) -> Window:
    whisper = load_whisper(model).model
    spectrogram = window_spectrogram(passage.cut_from(sound), seconds, whisper.n_mels)
    if device_of(NAME) == "cpu":
        return Window(model, passage, window_states(spectrogram, model))
    states = whisper.encode(StorageView.from_array(spectrogram), to_cpu=True)
    return Window(model, passage, np.array(states)[0])


def language_odds(
    window: Window, start: float = 0.0, end: float = FULL_WINDOW_SECONDS
) -> dict[str, float]:
    """For the part of the window between two times of its passage."""
    states = window.states[int(start * STATES_PER_SECOND) : ceil(end * STATES_PER_SECOND)]
    whisper = load_whisper(window.model).model
    # The library takes as many states as there are bands for a spectrogram, and encodes them.
    states = states[: -1 if len(states) == whisper.n_mels else None]
    (odds,) = whisper.detect_language(StorageView.from_array(states[None]))
    return {token.strip("<|>"): probability for token, probability in odds}


def read(
    windows: Sequence[Window], language: str, *, beams: int = 1, style: str = ""
) -> list[Reading]:
    """Whisper takes `style` for the text that came before, and writes on in its manner."""
    whisper, tokenizer = load_whisper(windows[0].model), _tokenizer(windows[0], language)
    before = [tokenizer.sot_prev, *tokenizer.encode(style)] if style else []
    prompt = [*before, *tokenizer.sot_sequence, tokenizer.no_timestamps]
    max_tokens = 20 + ceil(MAX_TOKENS_PER_SECOND * max(w.passage.seconds for w in windows))
    results = whisper.model.generate(
        _states(windows),
        [prompt] * len(windows),
        beam_size=beams,
        # The library stops at half of this, to leave room for a prompt.
        max_length=min(whisper.max_length, 2 * max_tokens),
        return_scores=True,
        return_no_speech_prob=True,
    )
    readings = []
    for window, result in zip(windows, results, strict=True):
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        readings.append(Reading(window, language, tokens, result.scores[0], result.no_speech_prob))
    return readings


def timed_words(reading: Reading) -> list[HeardWord]:
    """On the passage's own clock."""
    if not reading.tokens:
        return []
    window = reading.window
    frames = max(2, round(window.passage.seconds * FRAMES_PER_SECOND))
    (alignment,) = load_whisper(window.model).find_alignment(
        _tokenizer(window, reading.language), [reading.tokens], _states([window]), frames
    )
    return _with_punctuation(alignment, reading.language)


def _tokenizer(window: Window, language: str) -> Tokenizer:
    return Tokenizer(load_whisper(window.model).hf_tokenizer, True, "transcribe", language)


def _states(windows: Sequence[Window]) -> StorageView:
    return StorageView.from_array(np.stack([window.states for window in windows]))


def _with_punctuation(alignment: list[dict], language: str) -> list[HeardWord]:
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
            words[-1] = replace(last, word=last.word + text, end=end)
        elif spoken:
            start, end, confidence = (float(piece[key]) for key in ("start", "end", "probability"))
            words.append(HeardWord(opening + text.strip(), start, end, confidence, language))
            opening = ""
        elif text.strip() in "\"'“‘«¿¡$€£":  # noqa: RUF001
            opening += text.strip()
    return words
