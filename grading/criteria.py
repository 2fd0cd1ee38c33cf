"""The standard that a teacher sets over measured evidence."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from grading.registry import BOUNDS, PICTURE_MEASURES, REGISTRY

LONG_PAUSE_SECONDS = 2.0
SHORTEST_SECONDS = 10.0
# Of points, and again of misconceptions.
MAX_POINTS = 30
MAX_POINT_CHARACTERS = 600

MEASURES = tuple(REGISTRY)
WAIVABLE = ("picture", "sound", *MEASURES)
PICTURE_FAULTS = frozenset({"dark", "backlit", "blurred", "frozen", "several_people"})
UNSEEN_PROBLEMS = frozenset({"no_video", "no_presenter"})
SOUND_FAULTS = frozenset({"noisy", "clipped", "quiet", "dropouts", "muffled", "unclear"})
UNHEARD_PROBLEMS = frozenset({"no_audio", "silent", "wrong_language"})
_LISTS = ("key_terms", "off", "waived")
_STATEMENTS = ("points", "misconceptions")


@dataclass(frozen=True)
class Band:
    """The values that meet a criterion, ends included. An end that is `None` is open."""

    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        ends = [end for end in (self.low, self.high) if end is not None]
        if not ends:
            raise ValueError("a band needs a low end, a high end or both")
        if not all(math.isfinite(end) and end >= 0 for end in ends):
            raise ValueError("a band's ends are numbers from zero up")
        if ends != sorted(ends):
            raise ValueError("a band's low end is above its high end")

    def __contains__(self, value: float) -> bool:
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)


@dataclass(frozen=True)
class Point:
    """A sentence that a talk should make or, as a misconception, should not."""

    text: str
    required: bool = True
    # The caller's name for it, which outlasts a change of wording.
    key: str = ""

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise ValueError("a point needs a sentence")
        if len(self.text) > MAX_POINT_CHARACTERS:
            raise ValueError(f"a point has at most {MAX_POINT_CHARACTERS} characters")


def as_points(points: Iterable[Point | str]) -> tuple[Point, ...]:
    if isinstance(points, str):
        raise TypeError("give the points as a list of sentences")
    return tuple(each if isinstance(each, Point) else Point(each) for each in points)


def _check_names(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{name} is not one of {', '.join(known)}")


# Fluent speakers go well above the high end, so by default that end is only advice.
USUAL_PACE = {"words_per_minute": Band(80, 210), "characters_per_minute": Band(100, 360)}
# They fail only a talk that halts.
DEFAULT_BANDS = {
    **{measure: Band(low=usual.low) for measure, usual in USUAL_PACE.items()},
    "long_pauses_per_minute": Band(high=8),
    "speech_share": Band(low=0.4),
}


@dataclass(frozen=True)
class Criteria:
    """A talk is qualified when it makes its points, says each key term and meets each band."""

    bands: Mapping[str, Band] = field(default_factory=DEFAULT_BANDS.copy)
    key_terms: tuple[str, ...] = ()
    # Oral work needs no picture, so nothing is said about one.
    oral: bool = False
    # A text to read aloud.
    text: str = ""
    # `None` stands for the language that the recording was analysed for.
    language: str | None = None
    # Bands that give advice and never decide a verdict.
    advice: Mapping[str, Band] = field(default_factory=dict)
    # Measures that are neither shown nor advised on.
    off: tuple[str, ...] = ()
    # One student's accommodation: measures, or "picture" or "sound", that nothing may rest on.
    waived: tuple[str, ...] = ()
    points: tuple[Point, ...] = ()
    # How many points must be made in all. The required ones must be made whatever this is.
    min_points: int = 0
    misconceptions: tuple[Point, ...] = ()
    # The task's title, and from the second line on its instructions. It serves without points.
    topic: str = ""

    def __post_init__(self) -> None:
        for name in _STATEMENTS:
            object.__setattr__(self, name, as_points(getattr(self, name)))
            if len(getattr(self, name)) > MAX_POINTS:
                raise ValueError(f"give at most {MAX_POINTS} {name}")
        if not 0 <= self.min_points <= len(self.points):
            raise ValueError("min_points is from 0 to the number of points")
        _check_names((*self.bands, *self.advice), BOUNDS)
        _check_names(self.off, MEASURES)
        _check_names(self.waived, WAIVABLE)
        for measure, band in (*self.bands.items(), *self.advice.items()):
            if max(band.low or 0, band.high or 0) > (most := BOUNDS[measure].maximum):
                raise ValueError(f"{measure} is at most {most:g}")
        if "text_read" in (*self.bands, *self.advice) and not self.text:
            raise ValueError("text_read needs a text to read aloud")
        if hidden := [measure for measure in self.off if measure in self.bands]:
            raise ValueError(f"{hidden[0]} is off, so it cannot decide a verdict")

    def waives(self, measure: str) -> bool:
        # Key terms have no record: they are listened for.
        if (record := REGISTRY.get(measure)) is None:
            return "sound" in self.waived
        return any(name in self.waived for name in (measure, record.channel, record.waived_with))

    def hides(self, measure: str) -> bool:
        return measure in self.off or self.waives(measure)

    def advised_pace(self, measure: str) -> Band:
        """The band that is set for it, with the usual high end where that is open."""
        usual = USUAL_PACE[measure]
        band = self.advice.get(measure) or self.bands.get(measure) or usual
        is_open = band.high is None and (band.low or 0) < (usual.high or 0)
        return Band(band.low, usual.high) if is_open else band

    @property
    def statements(self) -> tuple[Point, ...]:
        """All that is looked for in a talk: the points, and then the misconceptions."""
        return self.points + self.misconceptions

    @property
    def needs_presenter(self) -> bool:
        return any(name in PICTURE_MEASURES and not self.waives(name) for name in self.bands)

    def considers(self, problem_code: str) -> bool:
        if problem_code in SOUND_FAULTS | UNHEARD_PROBLEMS:
            return "sound" not in self.waived
        if problem_code not in PICTURE_FAULTS | UNSEEN_PROBLEMS:
            return True
        if problem_code == "no_presenter" and self.waives("presenter_visible"):
            return False
        return self.needs_presenter or not (self.oral or "picture" in self.waived)

    def as_dict(self) -> dict[str, Any]:
        plain = asdict(self)
        return plain | {name: list(plain[name]) for name in (*_LISTS, *_STATEMENTS)}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        bands = {
            name: {measure: Band(**ends) for measure, ends in stored.get(name, {}).items()}
            for name in ("bands", "advice")
        }
        lists = {name: tuple(stored.get(name, ())) for name in _LISTS}
        for name in _STATEMENTS:
            lists[name] = tuple(Point(**each) for each in stored.get(name, ()))
        return cls(**{**stored, **bands, **lists})
