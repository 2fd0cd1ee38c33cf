"""Where a report's charts draw each mark. Across, they use percentages, so text keeps its size."""

from dataclasses import dataclass
from typing import Any

from cies_app.models import Evaluation
from cies_app.services.teaching.reports import comparable
from cies_app.services.teaching.scale import GRADES, LEVELS

ROW_PIXELS = 42
AXIS_PIXELS = 22


def _across(score: float) -> str:
    return f"{(score - LEVELS[0]) / (LEVELS[-1] - LEVELS[0]):.1%}"


@dataclass(frozen=True)
class Row:
    label: str
    score: float
    low: float | None = None
    high: float | None = None
    comparable: bool = True

    @property
    def x(self) -> str:
        return _across(self.score)

    @property
    def span(self) -> tuple[str, str] | None:
        if self.low is None or self.high is None:
            return None
        return _across(self.low), _across(self.high)


@dataclass(frozen=True)
class Chart:
    rows: list[Row]
    # Otherwise each row is a dot on its interval.
    bars: bool

    @property
    def placed(self) -> list[tuple[int, Row]]:
        return [(number * ROW_PIXELS, row) for number, row in enumerate(self.rows)]

    @property
    def is_mixed(self) -> bool:
        return not all(row.comparable for row in self.rows)

    @property
    def height(self) -> int:
        return len(self.rows) * ROW_PIXELS + AXIS_PIXELS

    @property
    def ticks(self) -> list[tuple[str, Any]]:
        return list(zip(map(_across, LEVELS), GRADES.values(), strict=True))


def indicator_chart(report: Evaluation) -> Chart:
    figures: Any = report.figures
    parts = report.round.index.indicators
    return Chart([Row(part.name, figures["indicators"][part.code]) for part in parts], bars=True)


def trend_chart(report: Evaluation) -> Chart:
    figures: Any = report.figures
    earlier = [
        Row(each["round"], each["score"], each["low"], each["high"], comparable(each, report))
        for each in figures["earlier"]
    ]
    now = Row(report.round.name, figures["score"], figures["low"], figures["high"])
    return Chart([*earlier, now], bars=False)
