"""Everything measured in one recording. Judging and training read this and never decode again."""

from dataclasses import dataclass, field
from math import ceil
from typing import Any, Self

import numpy as np

from grading import spans
from grading.assessment import Media, Problem, Region, Section, Slide
from grading.features.phrases import PhraseScore
from grading.features.provenance import RELEASED_PARTS, MadeBy
from grading.languages import language_codes
from grading.registry import Channel
from grading.runtime import serialization

# A new field with a default needs no new format.
FEATURES_FORMAT = 2


@dataclass(frozen=True)
class HeardWord:
    word: str
    start: float
    end: float
    confidence: float
    language: str = ""  # its code
    heard_as: str = ""  # what the recogniser wrote, where a slide's spelling has replaced it


@dataclass(frozen=True, eq=False)
class Features:
    """Signals and embeddings have one row a second, which is NaN where nothing was measured."""

    media: Media
    problems: tuple[Problem, ...]
    language: str  # the most spoken
    words: tuple[HeardWord, ...]
    presenter_region: Region | None
    speech: np.ndarray  # rows of start and end
    pitch: np.ndarray  # semitones, 100 values a second
    signals: dict[str, np.ndarray]
    embeddings: dict[str, np.ndarray]  # by channel; empty if no model was to read them
    made_by: MadeBy
    timings: dict[str, float] = field(default_factory=dict)
    lost: dict[Channel, np.ndarray] = field(default_factory=dict)  # stretches spoilt by a fault
    phrases: tuple[PhraseScore, ...] = ()
    slides: tuple[Slide, ...] = ()
    # The bytes of JPEG files, by `Slide.picture`. A site keeps them apart, with the recording.
    slide_pictures: tuple[np.ndarray, ...] = ()
    outline: tuple[Section, ...] = ()
    oral_trained: tuple[str, ...] = ()
    heard_for: tuple[str, ...] = ()  # the languages that were allowed; older features name none
    # The texts of the speech's and the slides' sentences, each with a row of `sentence_vectors`.
    sentences: tuple[str, ...] = ()
    sentence_vectors: np.ndarray | None = None

    @property
    def rows(self) -> int:
        return rows_of(self.media.seconds)

    def signal(self, name: str) -> np.ndarray:
        return self.signals.get(name, np.full(self.rows, np.nan, np.float32))

    def lost_in(self, channel: Channel) -> np.ndarray:
        return self.lost.get(channel, spans.none())

    def was_heard_for(self, languages: str) -> bool:
        """Speech in a language that was not expected can have been taken for another."""
        expected = self.heard_for or (self.language,)
        return not len(self.speech) or set(language_codes(languages)) <= set(expected)

    def to_bytes(self) -> bytes:
        return serialization.to_bytes({"format": FEATURES_FORMAT, **vars(self)})

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        header, arrays = serialization.opened(stored)
        if header["format"] > FEATURES_FORMAT:
            raise ValueError("these features were stored by a newer CIES")
        if header["format"] == 1:
            header |= _fields_of_format_1(header, arrays)
        header["words"] = [{"language": header["language"]} | word for word in header["words"]]
        return serialization.from_plain(header, cls, arrays)


def _fields_of_format_1(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    signals = (name for name in arrays if name.startswith("signal."))
    return {
        "speech": arrays["speech"],
        "pitch": arrays["pitch"],
        "signals": {name.removeprefix("signal."): arrays[name] for name in signals},
        "embeddings": {channel: arrays[channel] for channel in header["embeddings"]},
        "lost": {channel: spans.merged(rows) for channel, rows in header["lost"].items()},
        "made_by": RELEASED_PARTS,
    }


def rows_of(seconds: float) -> int:
    """Encoders pad the sound by a few milliseconds, which must not open another row."""
    return max(1, ceil(seconds - 0.1))
