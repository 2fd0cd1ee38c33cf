"""Everything measured in one recording. Judging and training read this and never decode again."""

import json
from dataclasses import asdict, dataclass, field
from math import ceil
from typing import Literal, Self

import numpy as np
from safetensors.numpy import load, save

from grading import spans
from grading.assessment import Media, Problem, Region
from grading.oral.phrases import PhraseScore

FEATURES_FORMAT = 1
SIGNAL_PREFIX = "signal."

Channel = Literal["picture", "sound"]


@dataclass(frozen=True)
class HeardWord:
    word: str
    start: float
    end: float
    confidence: float


@dataclass(frozen=True, eq=False)
class Features:
    """Signals and embeddings have one row a second, which is NaN where nothing was measured."""

    media: Media
    problems: tuple[Problem, ...]
    language: str  # as spoken
    words: tuple[HeardWord, ...]
    presenter_region: Region | None
    speech: np.ndarray  # rows of start and end
    pitch: np.ndarray  # semitones, 100 values a second
    signals: dict[str, np.ndarray]
    embeddings: dict[str, np.ndarray]  # by channel; empty if no model was to read them
    timings: dict[str, float] = field(default_factory=dict)
    lost: dict[Channel, np.ndarray] = field(default_factory=dict)  # stretches spoilt by a fault
    marred: tuple[Channel, ...] = ()  # by a flaw too slight to be a problem
    phrases: tuple[PhraseScore, ...] = ()
    oral_trained: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return rows_of(self.media.seconds)

    def signal(self, name: str) -> np.ndarray:
        return self.signals.get(name, np.full(self.rows, np.nan, np.float32))

    def lost_in(self, channel: Channel) -> np.ndarray:
        return self.lost.get(channel, spans.none())

    def to_bytes(self) -> bytes:
        header = {
            "format": FEATURES_FORMAT,
            "media": asdict(self.media),
            "problems": [asdict(problem) for problem in self.problems],
            "language": self.language,
            "words": [asdict(word) for word in self.words],
            "presenter_region": self.presenter_region and asdict(self.presenter_region),
            "embeddings": list(self.embeddings),
            "timings": self.timings,
            "lost": {channel: stretches.tolist() for channel, stretches in self.lost.items()},
            "marred": self.marred,
            "phrases": [asdict(phrase) for phrase in self.phrases],
            "oral_trained": self.oral_trained,
        }
        arrays = {
            "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
            "speech": self.speech,
            "pitch": self.pitch,
            **{SIGNAL_PREFIX + name: values for name, values in self.signals.items()},
            **self.embeddings,
        }
        return save({name: np.ascontiguousarray(array) for name, array in arrays.items()})

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        arrays = load(stored)
        header = json.loads(arrays["header"].tobytes())
        if header["format"] > FEATURES_FORMAT:
            raise ValueError("these features were stored by a newer CIES")
        region = header["presenter_region"]
        return cls(
            media=Media(**header["media"]),
            problems=tuple(Problem(**problem) for problem in header["problems"]),
            language=header["language"],
            words=tuple(HeardWord(**word) for word in header["words"]),
            presenter_region=region and Region(**region),
            speech=arrays["speech"],
            pitch=arrays["pitch"],
            signals={
                name.removeprefix(SIGNAL_PREFIX): values
                for name, values in arrays.items()
                if name.startswith(SIGNAL_PREFIX)
            },
            embeddings={channel: arrays[channel] for channel in header["embeddings"]},
            timings=header["timings"],
            lost={channel: spans.merged(rows) for channel, rows in header["lost"].items()},
            marred=tuple(header["marred"]),
            phrases=tuple(PhraseScore(**phrase) for phrase in header["phrases"]),
            oral_trained=tuple(header["oral_trained"]),
        )


def rows_of(seconds: float) -> int:
    """Encoders pad the sound by a few milliseconds, which must not open another row."""
    return max(1, ceil(seconds - 0.1))
