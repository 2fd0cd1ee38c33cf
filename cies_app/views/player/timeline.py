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
from grading.assessment import Assessment, Moment, Problem

MAX_BARS = 240
ORAL_LANES = ("fluency", "rhythm", "pronunciation", "expressiveness")
TOP_SCORE = 10
FULL_HEIGHT_PACES = {"words_per_minute": 260, "characters_per_minute": 420}
# As a share of the width, so that a short stretch of a long recording still shows.
NARROWEST_BAR = 0.004
# A measured zero shows as a line; a stretch that was not measured stays blank.
LOWEST_BAR = 0.04
COMMENT_WIDTH = 0.01
TICKS = 5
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


@dataclass(frozen=True)
class Timeline:
    seconds: str
    lanes: list[Lane]
    ticks: list[float]
    # As JSON, for the player: each a list of [start, end].
    silences: str
    slides: str


def timeline_of(
    result: Assessment, comments: Sequence[Comment] = (), key_moments: Sequence[KeyMoment] = ()
) -> Timeline | None:
    seconds, lanes = result.media.seconds, result.timeline
    paces = FULL_HEIGHT_PACES.items()
    changes = lanes.slide_changes
    slides = list(pairwise([0, *changes, seconds])) if changes else []
    pauses = [each for each in result.moments if each.kind == "long_pause"]
    excerpts = [each for each in key_moments if each.why != Why.WHOLE]
    bars = {
        "slides": (_("Slides"), [Bar(time, time, 1, "moment") for time in changes]),
        "model": (_("Model's score"), [_score_bar(**vars(each)) for each in lanes.segments]),
        "speech": (_("Speech"), _bars(lanes.speech)),
        "pace": (_("Pace"), [bar for n, top in paces for bar in _bars(getattr(lanes, n), top)]),
        "pauses": (_("Long pauses"), _spans(pauses, "moment")),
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
        "comments": (_("Comments"), [_comment_bar(each, seconds) for each in comments]),
    }
    drawn = [
        Lane(name, label, paths)
        for name, (label, its_bars) in bars.items()
        if (paths := _paths(its_bars, seconds))
    ]
    if not (drawn and seconds):
        return None
    ticks = [seconds * step / (TICKS - 1) for step in range(TICKS)]
    silences = json.dumps(_silences(lanes.speech))
    return Timeline(f"{seconds:.2f}", drawn, ticks, silences, json.dumps(slides))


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


def _comment_bar(comment: Comment, seconds: float) -> Bar:
    width = COMMENT_WIDTH * seconds
    start = min(comment.seconds, seconds - width)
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
