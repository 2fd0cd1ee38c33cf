"""What the engine says about one recording. Times are seconds; `None` means not measured."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Verdict = Literal["qualified", "unqualified", "cannot_assess"]
Basis = Literal["criteria", "model"]
Caution = Literal["doubtful", "unfamiliar"]
Disfluency = Literal["filler", "repeat", "restart", "pause"]
ReadingStatus = Literal["kept", "skipped", "added", "changed"]
MomentKind = Literal[
    "long_pause", "fast", "slow", "out_of_view", "turned_away", "eyes_on_script", "gesturing"
]
# With one of these off or waived, that kind of moment is not remarked on. The first is its own.
MEASURES_BEHIND: dict[MomentKind, tuple[str, ...]] = {
    "long_pause": ("long_pauses_per_minute",),
    "fast": ("words_per_minute",),
    "slow": ("words_per_minute",),
    "out_of_view": ("presenter_visible",),
    "turned_away": ("facing_camera",),
    "eyes_on_script": ("eyes_on_script", "facing_camera"),
    "gesturing": ("gesturing",),
}


@dataclass(frozen=True)
class Media:
    """The recording as decoded, upright and with square pixels."""

    seconds: float
    width: int | None
    height: int | None
    has_video: bool
    has_audio: bool


@dataclass(frozen=True)
class Problem:
    """A fault of the recording, never of the student's work."""

    code: str
    start: float
    end: float
    message: str


@dataclass(frozen=True)
class Measures:
    words_per_minute: float | None = None
    long_pauses_per_minute: float | None = None
    fillers_per_minute: float | None = None
    speech_share: float | None = None
    pitch_range_semitones: float | None = None
    presenter_visible: float | None = None
    facing_camera: float | None = None
    eyes_on_script: float | None = None
    gesturing: float | None = None
    text_read: float | None = None


@dataclass(frozen=True)
class OralScores:
    """Each from 0 to 10."""

    fluency: float | None = None
    rhythm: float | None = None
    pronunciation: float | None = None
    expressiveness: float | None = None


@dataclass(frozen=True)
class Word:
    word: str
    start: float
    end: float
    disfluency: Disfluency | None = None


@dataclass(frozen=True)
class ReadWord:
    """A skipped word has no length, and stands where it should have been said."""

    status: ReadingStatus
    written: str | None
    heard: str | None
    start: float
    end: float


@dataclass(frozen=True)
class Check:
    """One criterion held against the recording. `met` is `None` if it could not be measured."""

    measure: str
    value: float | None
    low: float | None
    high: float | None
    met: bool | None
    message: str


@dataclass(frozen=True)
class Moment:
    """A stretch worth watching, with a sentence for the student that gives no verdict away."""

    kind: MomentKind
    start: float
    end: float
    message: str


@dataclass(frozen=True)
class SegmentScore:
    """The model's probability of `qualified` from one stretch alone."""

    start: float
    end: float
    probability: float


@dataclass(frozen=True)
class Timeline:
    """Lanes with one value for each second, and the model's score for each segment."""

    speech: tuple[float | None, ...] = ()
    words_per_minute: tuple[float | None, ...] = ()
    presenter_visible: tuple[float | None, ...] = ()
    facing_camera: tuple[float | None, ...] = ()
    fluency: tuple[float | None, ...] = ()
    rhythm: tuple[float | None, ...] = ()
    pronunciation: tuple[float | None, ...] = ()
    expressiveness: tuple[float | None, ...] = ()
    segments: tuple[SegmentScore, ...] = ()
    # The seconds at which the slide changes.
    slide_changes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Influence:
    """How far one channel, with its measured signals, moved the log-odds of `qualified`."""

    channel: Literal["picture", "sound"]
    start: float
    end: float
    effect: float


@dataclass(frozen=True)
class ProposedLevel:
    """On an ordered scale, worst first."""

    level: int
    probabilities: tuple[float, ...]
    # Empty unless the model was trained from a sheet, which names its levels.
    name: str = ""


@dataclass(frozen=True)
class Region:
    """A rectangle in pixels of the upright picture."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Assessment:
    file: str
    verdict: Verdict
    basis: Basis
    probability: float | None
    reasons: tuple[str, ...]
    media: Media
    problems: tuple[Problem, ...]
    measures: Measures
    oral: OralScores
    transcript: tuple[Word, ...]
    checks: tuple[Check, ...]
    moments: tuple[Moment, ...]
    timeline: Timeline
    presenter_region: Region | None
    model_version: str | None
    timings: dict[str, float] = field(default_factory=dict)
    # False if the recording itself should be made or sent again. It gives no verdict away.
    usable: bool = True
    language: str | None = None  # as spoken
    reading: tuple[ReadWord, ...] = ()
    # The oral scores that were learnt from people's ratings. Any other is a stated measure.
    oral_trained: tuple[str, ...] = ()
    # From 0, sure, to 1. With criteria, how near a measure lies to the end of its band.
    doubt: float = 0.0
    look_closely: tuple[Caution, ...] = ()
    # The model's proposal for each scale and rubric row that it has learnt, by the caller's key.
    levels: dict[str, ProposedLevel] = field(default_factory=dict)
    # The stretches that moved the model most, strongest first, and each channel's whole effect.
    influences: tuple[Influence, ...] = ()
    channel_effects: dict[str, float] = field(default_factory=dict)
    # The bands of `Criteria.advice`, held against the recording.
    advice: tuple[Check, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        """The line that `cies assess --json` prints."""
        return asdict(self)
