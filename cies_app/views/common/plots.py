"""Where plots draw each mark. Places are percentages, so text keeps its size at any width.

The templates in `cies/plots/` take one of these as `plot`, and a `title`. They give a screen
reader every value in words.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

ROW_PIXELS = 42
AXIS_PIXELS = 22


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    # Each value that is labelled, with its label.
    ticks: Sequence[tuple[float, Any]] = ()
    title: Any = ""

    @classmethod
    def even(
        cls, low: float, high: float, steps: int, show: Callable[[float], str], title: Any = ""
    ) -> "Axis":
        values = [low + (high - low) * step / steps for step in range(steps + 1)]
        return cls(low, high, [(value, show(value)) for value in values], title)

    def share(self, value: float) -> float:
        """A value beyond either end is drawn at that end."""
        if self.high == self.low:
            return 0.5
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def across(self, value: float) -> str:
        return f"{self.share(value):.2%}"

    def down(self, value: float) -> str:
        return f"{1 - self.share(value):.2%}"


@dataclass(frozen=True)
class Row:
    label: Any
    value: float
    shown: Any
    interval: Sequence[float] | None = None
    # A tone of the stylesheet, such as "good" or "poor". It never carries a meaning alone.
    tone: str = ""
    # For screen readers, where `shown` leaves out what is drawn.
    said: Any = ""


@dataclass(frozen=True)
class Rows:
    """`rows.html`: a bar for each row, or a dot on its interval."""

    rows: Sequence[Row]
    axis: Axis
    bars: bool = False
    # Values that get a dashed line, such as a standard to meet.
    limits: Sequence[float] = ()
    # Each row repeats the inner ticks of the axis.
    notched: bool = False

    @property
    def height(self) -> int:
        return len(self.rows) * ROW_PIXELS + (AXIS_PIXELS if self.axis.ticks else 0)

    @property
    def placed(self) -> list[dict[str, Any]]:
        return [
            {
                "row": row,
                "top": str(number * ROW_PIXELS),
                "x": self.axis.across(row.value),
                "span": [self.axis.across(end) for end in row.interval or ()],
            }
            for number, row in enumerate(self.rows)
        ]

    @property
    def ticks(self) -> list[tuple[str, Any]]:
        return [(self.axis.across(value), label) for value, label in self.axis.ticks]

    @property
    def dashes(self) -> list[str]:
        return [self.axis.across(limit) for limit in self.limits]


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    # The point in words, for its tooltip and for screen readers.
    shown: Any
    interval: Sequence[float] | None = None
    tone: str = ""


@dataclass(frozen=True)
class Points:
    """`points.html`: points joined by a line or, with `column_width`, a histogram."""

    points: Sequence[Point]
    x: Axis
    y: Axis
    # The two ends of each dashed line.
    guides: Sequence[tuple[tuple[float, float], tuple[float, float]]] = ()
    # In the units of `x`. Each column starts at its point.
    column_width: float = 0

    @property
    def placed(self) -> list[dict[str, Any]]:
        return [
            {
                "point": point,
                "x": self.x.across(point.x),
                "y": self.y.down(point.y),
                "width": self.x.across(self.x.low + self.column_width),
                "height": self.y.across(point.y),
                "span": [self.y.down(end) for end in point.interval or ()],
            }
            for point in self.points
        ]

    @property
    def joins(self) -> list[tuple[str, ...]]:
        places = [] if self.column_width else [(point.x, point.y) for point in self.points]
        return [self._line(*ends) for ends in pairwise(places)]

    @property
    def dashes(self) -> list[tuple[str, ...]]:
        return [self._line(*ends) for ends in self.guides]

    @property
    def x_ticks(self) -> list[tuple[str, Any]]:
        return [(self.x.across(value), label) for value, label in self.x.ticks]

    @property
    def y_ticks(self) -> list[tuple[str, Any]]:
        return [(self.y.down(value), label) for value, label in self.y.ticks]

    def _line(self, *ends: tuple[float, float]) -> tuple[str, ...]:
        return tuple(place for x, y in ends for place in (self.x.across(x), self.y.down(y)))
