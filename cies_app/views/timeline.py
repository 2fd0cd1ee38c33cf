"""The evidence as lanes of bars. Across is seconds and up is 0 to 1, so the SVG needs no style."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from django.utils.translation import gettext as _

from cies_app.measures import MEASURES
from cies_app.models import Comment

MOST_BARS = 240
ORAL_LANES = ("fluency", "rhythm", "pronunciation", "expressiveness")
TOP_SCORE = 10
FULL_HEIGHT_WORDS_PER_MINUTE = 260
# As a share of the width, so that a short stretch of a long recording still shows.
NARROWEST_BAR = 0.004
# A measured zero shows as a line; a stretch that was not measured stays blank.
LOWEST_BAR = 0.04
TICKS = 5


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


def timeline_of(result: dict[str, Any], comments: Sequence[Comment] = ()) -> Timeline | None:
    seconds, lanes = result["media"]["seconds"], result["timeline"]
    pace = FULL_HEIGHT_WORDS_PER_MINUTE
    bars = {
        "model": (_("Model's score"), [_score_bar(**segment) for segment in lanes["segments"]]),
        "speech": (_("Speech"), _bars(lanes["speech"])),
        "pace": (_("Pace"), _bars(lanes["words_per_minute"], pace)),
        **{
            name: (MEASURES[name].label, _bars(lanes[name]))
            for name in ("presenter_visible", "facing_camera")
        },
        **{name: (MEASURES[name].label, _bars(lanes[name], TOP_SCORE)) for name in ORAL_LANES},
        "moments": (_("Moments"), _spans(result["moments"], "moment")),
        "problems": (_("Problems"), _spans(result["problems"], "problem")),
        "comments": (_("Comments"), [Bar(c.seconds, c.seconds, 1, "comment") for c in comments]),
    }
    drawn = [
        Lane(name, label, paths)
        for name, (label, its_bars) in bars.items()
        if (paths := _paths(its_bars, seconds))
    ]
    ticks = [seconds * step / (TICKS - 1) for step in range(TICKS)]
    return Timeline(f"{seconds:.2f}", drawn, ticks) if drawn and seconds else None


def _bars(per_second: Sequence[float | None], full_height: float = 1) -> list[Bar]:
    width = max(1, math.ceil(len(per_second) / MOST_BARS))
    bars = []
    for start in range(0, len(per_second), width):
        stretch = per_second[start : start + width]
        if values := [value for value in stretch if value is not None]:
            bars.append(Bar(start, start + len(stretch), min(1, fmean(values) / full_height)))
    return bars


def _score_bar(start: float, end: float, probability: float) -> Bar:
    return Bar(start, end, probability, "good" if probability >= 0.5 else "poor")


def _spans(spans: Iterable[dict[str, Any]], tone: str) -> list[Bar]:
    return [Bar(span["start"], span["end"], 1, tone) for span in spans]


def _paths(bars: list[Bar], seconds: float) -> dict[str, str]:
    paths: dict[str, str] = {}
    for bar in bars:
        end = max(bar.end, bar.start + NARROWEST_BAR * seconds)
        top = 1 - max(bar.height, LOWEST_BAR)
        outline = f"M{bar.start:.2f} 1V{top:.2f}H{end:.2f}V1z"
        paths[bar.tone] = paths.get(bar.tone, "") + outline
    return paths
