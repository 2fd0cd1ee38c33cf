"""The evidence as lanes of bars. Across is seconds and up is 0 to 1, so the SVG needs no style."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import fmean

from django.utils.translation import gettext as _

from cies_app.measures import MEASURES
from cies_app.models import Comment
from cies_app.services.marking.key_moments import KeyMoment, Why
from cies_app.services.ticking.rows import PointRow
from grading.assessment import Assessment, Moment, Problem
from grading.judging.content import is_open

MAX_BARS = 240
ORAL_LANES = ("fluency", "rhythm", "pronunciation", "expressiveness")
TOP_SCORE = 10
FULL_HEIGHT_PACES = {"words_per_minute": 260, "characters_per_minute": 420}
# As a share of the width, so that a short stretch of a long recording still shows.
NARROWEST_BAR = 0.004
# A measured zero shows as a line; a stretch that was not measured stays blank.
LOWEST_BAR = 0.04
COMMENT_WIDTH = 0.01
MAX_TICKS = 6
TICK_SECONDS = (5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
# A label any nearer to the end would run into the recording's length.
LAST_TICK_SHARE = 0.86
# What the desk shows unasked: the content, and the stretches that stand out.
MAIN_LANES = {"slides", "points", "comments", "pauses", "hurried", "away", "problems"}
AWAY = ("out_of_view", "turned_away", "eyes_on_script")
POINT_TONES = {"covered": "good", "contradicted": "poor"}
MISCONCEPTION_TONES = {"covered": "poor", "contradicted": "good"}
SHORTEST_SKIP_SECONDS = 2


@dataclass(frozen=True)
class Bar:
    start: float
    end: float
    height: float
    tone: str = "evidence"


@dataclass(frozen=True)
class Lane:
    name: str
    label: str
    # An SVG path for each tone.
    paths: dict[str, str]
    # What its full height stands for. Empty where a bar only says when.
    top: str = ""

    @property
    def is_main(self) -> bool:
        return self.name in MAIN_LANES


@dataclass(frozen=True)
class Timeline:
    seconds: str
    lanes: list[Lane]
    # Each is a time, and how far across it lies.
    ticks: list[tuple[float, str]]
    # As JSON, for the player: each a list of [start, end].
    silences: str
    slides: str


def timeline_of(
    result: Assessment,
    comments: Sequence[Comment] = (),
    key_moments: Sequence[KeyMoment] = (),
    points: Sequence[PointRow] = (),
) -> Timeline | None:
    seconds, lanes = result.media.seconds, result.timeline
    paces = FULL_HEIGHT_PACES.items()
    changes = lanes.slide_changes
    slides = list(pairwise([0, *changes, seconds])) if changes else []
    excerpts = [each for each in key_moments if each.why != Why.WHOLE]
    times = [each.seconds for each in comments if each.seconds is not None]
    bars = {
        "slides": (_("Slides"), [Bar(time, time, 1, "moment") for time in changes]),
        "points": (_("Points to make"), _point_bars(points)),
        "model": (_("Model's score"), [_score_bar(**vars(each)) for each in lanes.segments]),
        "speech": (_("Speech"), _bars(lanes.speech)),
        "pace": (_("Pace"), [bar for n, top in paces for bar in _bars(getattr(lanes, n), top)]),
        "pauses": (_("Long pauses"), _moments(result, "long_pause")),
        "hurried": (_("Fast or slow"), _moments(result, "fast", "slow")),
        "away": (
            _("Away or reading"),
            _moments(result, *AWAY),
        ),
        **{
            name: (MEASURES[name].label, _bars(getattr(lanes, name)))
            for name in ("presenter_visible", "facing_camera")
        },
        **{
            name: (MEASURES[name].label, _bars(getattr(lanes, name), TOP_SCORE))
            for name in ORAL_LANES
        },
        "problems": (_("Problems"), _spans(result.problems, "problem")),
        "key": (_("Key moments"), _spans(excerpts, "evidence")),
        "comments": (_("Comments"), [_comment_bar(at, seconds) for at in times]),
    }
    tops = {
        **dict.fromkeys(("model", "speech", "presenter_visible", "facing_camera"), "100%"),
        **dict.fromkeys(ORAL_LANES, str(TOP_SCORE)),
        "pace": next((str(top) for name, top in paces if any(getattr(lanes, name))), ""),
    }
    drawn = [
        Lane(name, label, paths, tops.get(name, ""))
        for name, (label, its_bars) in bars.items()
        # A tick may bring the first passage, so that lane waits for it.
        if (paths := _paths(its_bars, seconds)) or (name == "points" and points)
    ]
    if not (drawn and seconds):
        return None
    silences = json.dumps(_silences(lanes.speech))
    return Timeline(f"{seconds:.2f}", drawn, _ticks(seconds), silences, json.dumps(slides))


def _ticks(seconds: float) -> list[tuple[float, str]]:
    """Round times, and then the length."""
    step = next((each for each in TICK_SECONDS if seconds / each <= MAX_TICKS), seconds / 4)
    times = [step * n for n in range(MAX_TICKS) if step * n <= LAST_TICK_SHARE * seconds]
    return [(time, f"{time / seconds:.2%}") for time in (*times, seconds)]


def _point_bars(rows: Sequence[PointRow]) -> list[Bar]:
    """A point that was not made has no place: its passage is only the nearest one."""
    bars = []
    for row in rows:
        result, tones = row.result, MISCONCEPTION_TONES if row.misconception else POINT_TONES
        if result.start is not None and result.end is not None and result.status != "missing":
            tone = "caution" if is_open(result) else tones[result.status]
            bars.append(Bar(result.start, result.end, 1, tone))
    return bars


def _moments(result: Assessment, *kinds: str) -> list[Bar]:
    return _spans((each for each in result.moments if each.kind in kinds), "moment")


def _silences(speech: Sequence[float | None]) -> list[tuple[int, int]]:
    """Whole seconds without any speech. What was not measured is never skipped."""
    runs, start = [], 0
    for silent, run in groupby(speech, lambda share: share == 0):
        end = start + len(list(run))
        if silent and end - start >= SHORTEST_SKIP_SECONDS:
            runs.append((start, end))
        start = end
    # In a recording with no speech at all, skipping would leave nothing.
    return runs if any(speech) else []


def _comment_bar(at: float, seconds: float) -> Bar:
    width = COMMENT_WIDTH * seconds
    start = min(at, seconds - width)
    return Bar(start, start + width, 1, "comment")


def _bars(per_second: Sequence[float | None], full_height: float = 1) -> list[Bar]:
    width = max(1, math.ceil(len(per_second) / MAX_BARS))
    bars = []
    for start in range(0, len(per_second), width):
        stretch = per_second[start : start + width]
        if values := [value for value in stretch if value is not None]:
            bars.append(Bar(start, start + len(stretch), min(1, fmean(values) / full_height)))
    return bars


def _score_bar(start: float, end: float, probability: float) -> Bar:
    return Bar(start, end, probability, "good" if probability >= 0.5 else "poor")


def _spans(spans: Iterable[Moment | Problem | KeyMoment], tone: str) -> list[Bar]:
    return [Bar(span.start, span.end, 1, tone) for span in spans]


def _paths(bars: list[Bar], seconds: float) -> dict[str, str]:
    paths: dict[str, str] = {}
    for bar in bars:
        end = max(bar.end, bar.start + NARROWEST_BAR * seconds)
        top = 1 - max(bar.height, LOWEST_BAR)
        outline = f"M{bar.start:.2f} 1V{top:.2f}H{end:.2f}V1z"
        paths[bar.tone] = paths.get(bar.tone, "") + outline
    return paths
