"""What the engine says about one recording. Times are seconds; `None` means not measured."""

from dataclasses import asdict, dataclass, field, make_dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from grading.audiences import SeenBy
from grading.languages import pace_measure
from grading.registry import REGISTRY, Channel

Verdict = Literal["qualified", "unqualified", "cannot_assess"]
Basis = Literal["criteria", "model"]
Caution = Literal["doubtful", "unfamiliar", "unsure_points", "off_topic"]
PointStatus = Literal["covered", "contradicted", "missing", "unsure"]
Disfluency = Literal["filler", "repeat", "restart", "pause"]
ReadingStatus = Literal["kept", "skipped", "added", "changed"]
MomentKind = Literal[
    "long_pause", "fast", "slow", "out_of_view", "turned_away", "eyes_on_script", "gesturing"
]


def measures_behind(kind: MomentKind, language: str | None) -> tuple[str, ...]:
    """With one of these off or waived, such a moment is not remarked on. The first is its own."""
    return {
        "long_pause": ("long_pauses_per_minute",),
        "fast": (pace_measure(language),),
        "slow": (pace_measure(language),),
        "out_of_view": ("presenter_visible",),
        "turned_away": ("facing_camera",),
        "eyes_on_script": ("eyes_on_script", "facing_camera"),
        "gesturing": ("gesturing",),
    }[kind]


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


def _figures(name: str, kept_in: str) -> type:
    """A frozen dataclass with a field for each measure that is kept there."""
    names = [each.name for each in REGISTRY.values() if each.kept_in == kept_in]
    figures = make_dataclass(name, [(each, float | None, None) for each in names], frozen=True)
    # Pickling finds a class by its module.
    figures.__module__ = __name__
    return figures


if TYPE_CHECKING:

    @dataclass(frozen=True, init=False)
    class Measures:
        def __init__(self, **values: float | None) -> None: ...
        def __getattr__(self, name: str) -> float | None: ...

    class OralScores(Measures): ...

else:
    Measures, OralScores = _figures("Measures", "measures"), _figures("OralScores", "oral")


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

    @property
    def word(self) -> str:
        return self.written or self.heard or ""


@dataclass(frozen=True)
class Check:
    """One criterion held against the recording. `met` is `None` if it could not be measured."""

    measure: str
    value: float | None
    low: float | None
    high: float | None
    met: bool | None
    message: str
    # The recogniser may have misheard. `met` is `None`, and the verdict does not wait for it.
    unsure: bool = False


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

    speech: Annotated[tuple[float | None, ...], SeenBy.VIEWER] = ()
    words_per_minute: Annotated[tuple[float | None, ...], SeenBy.STUDENT] = ()
    presenter_visible: Annotated[tuple[float | None, ...], SeenBy.STUDENT] = ()
    facing_camera: Annotated[tuple[float | None, ...], SeenBy.STUDENT] = ()
    fluency: Annotated[tuple[float | None, ...], SeenBy.STUDENT] = ()
    rhythm: Annotated[tuple[float | None, ...], SeenBy.STUDENT] = ()
    pronunciation: Annotated[tuple[float | None, ...], SeenBy.STUDENT] = ()
    expressiveness: Annotated[tuple[float | None, ...], SeenBy.STUDENT] = ()
    segments: Annotated[tuple[SegmentScore, ...], SeenBy.MARKER] = ()
    # The seconds at which the slide changes.
    slide_changes: Annotated[tuple[float, ...], SeenBy.VIEWER] = ()
    characters_per_minute: Annotated[tuple[float | None, ...], SeenBy.STUDENT] = ()


@dataclass(frozen=True)
class Influence:
    """How far one channel, with its measured signals, moved the log-odds of `qualified`."""

    channel: Channel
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
class Slide:
    """One showing of a slide. Its text has a line for each line or wrapped paragraph on it."""

    start: float
    end: float
    text: str
    title: str = ""  # its first large line, or empty if that is too long for a title
    # Its place among the recording's pictures, which a slide that is shown again shares.
    picture: int = 0


@dataclass(frozen=True)
class Section:
    """A part of the talk's outline."""

    start: float
    end: float
    title: str


@dataclass(frozen=True)
class PointResult:
    """One point held against the talk. A misconception that is `covered` was stated."""

    point: str
    status: PointStatus
    # That it is covered, by the judge. A tick does not change it.
    probability: float | None = None
    # The best passage.
    start: float | None = None
    end: float | None = None
    quote: str | None = None
    on_slide: bool = False
    key: str = ""
    required: bool = True
    # A teacher gave the status.
    ticked: bool = False


@dataclass(frozen=True)
class Delivery:
    """These fields of an assessment before the content has its say, so that a teacher's tick
    changes the verdict without the features."""

    verdict: Verdict
    basis: Basis
    probability: float | None
    reasons: tuple[str, ...]
    doubt: float
    look_closely: tuple[Caution, ...]
    levels: dict[str, ProposedLevel]
    influences: tuple[Influence, ...]
    channel_effects: dict[str, float]


@dataclass(frozen=True)
class Assessment:
    """A site shows a field only to the audience that it names. A viewer does not see the
    measures, since with their bands they are the verdict."""

    file: str
    verdict: Annotated[Verdict, SeenBy.MARKER]
    basis: Annotated[Basis, SeenBy.MARKER]
    probability: Annotated[float | None, SeenBy.MARKER]
    reasons: Annotated[tuple[str, ...], SeenBy.MARKER]
    media: Annotated[Media, SeenBy.VIEWER]
    problems: Annotated[tuple[Problem, ...], SeenBy.VIEWER]
    measures: Annotated[Measures, SeenBy.STUDENT]
    oral: Annotated[OralScores, SeenBy.STUDENT]
    transcript: Annotated[tuple[Word, ...], SeenBy.VIEWER]
    checks: Annotated[tuple[Check, ...], SeenBy.MARKER]
    moments: Annotated[tuple[Moment, ...], SeenBy.STUDENT]
    timeline: Annotated[Timeline, SeenBy.VIEWER]
    presenter_region: Region | None
    model_version: Annotated[str | None, SeenBy.MARKER]
    timings: dict[str, float] = field(default_factory=dict)
    # False if the recording itself should be made or sent again. It gives no verdict away.
    usable: bool = True
    language: str | None = None  # as spoken
    reading: Annotated[tuple[ReadWord, ...], SeenBy.VIEWER] = ()
    slides: Annotated[tuple[Slide, ...], SeenBy.VIEWER] = ()
    outline: Annotated[tuple[Section, ...], SeenBy.VIEWER] = ()
    # The oral scores that were learnt from people's ratings. Any other is a stated measure.
    oral_trained: Annotated[tuple[str, ...], SeenBy.VIEWER] = ()
    # From 0, sure, to 1. With criteria, how near a measure lies to the end of its band.
    doubt: Annotated[float, SeenBy.MARKER] = 0.0
    look_closely: Annotated[tuple[Caution, ...], SeenBy.MARKER] = ()
    # The model's proposal for each scale and rubric row that it has learnt, by the caller's key.
    levels: dict[str, ProposedLevel] = field(default_factory=dict)
    # The stretches that moved the model most, strongest first, and each channel's whole effect.
    influences: Annotated[tuple[Influence, ...], SeenBy.MARKER] = ()
    channel_effects: Annotated[dict[str, float], SeenBy.MARKER] = field(default_factory=dict)
    # The bands of `Criteria.advice`, held against the recording.
    advice: Annotated[tuple[Check, ...], SeenBy.MARKER] = ()
    # Each language's share of the speech, by its code, the largest first.
    language_shares: Annotated[dict[str, float], SeenBy.VIEWER] = field(default_factory=dict)
    # In the order of the criteria. Students see them only where their teacher shares them.
    points: Annotated[tuple[PointResult, ...], SeenBy.MARKER] = ()
    misconceptions: Annotated[tuple[PointResult, ...], SeenBy.MARKER] = ()
    # `None` if the topic was not compared, or the comparison left it open.
    off_topic: Annotated[bool | None, SeenBy.MARKER] = None
    # The transcript is good enough for a point to count against the talk.
    heard_well: bool = True
    # Kept where there are points or misconceptions.
    delivery: Delivery | None = None

    def as_dict(self) -> dict[str, Any]:
        """The line that `cies assess --json` prints."""
        return asdict(self)
