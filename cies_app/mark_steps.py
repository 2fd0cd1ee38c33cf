"""A mark in points as a model learns it: on a scale of twentieths of the most."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from math import ceil
from typing import Self

from cies_app.i18n.decimals import HUNDREDTH, rounded
from cies_app.scheme import Scheme

STEPS = 20
KEY_PREFIX = "points"
# A proposal is a whole number of the largest of these that is no larger than a step.
_GRAINS = (Decimal(1), Decimal("0.5"), Decimal("0.25"), Decimal("0.1"), Decimal("0.05"))


@dataclass(frozen=True)
class MarkSteps:
    """A pass stays a pass, and a fail a fail, on the way to a step and back."""

    most: Decimal
    pass_mark: Decimal

    @classmethod
    def of(cls, scheme: Scheme) -> Self | None:
        """Only for typed points. Where a rubric adds up to the total, its rows are learnt."""
        if scheme.max_points and not scheme.scored_rows:
            return cls(scheme.max_points, scheme.pass_mark)
        return None

    @property
    def pass_from(self) -> int:
        return min(max(ceil(self.pass_mark * STEPS / self.most), 1), STEPS)

    @property
    def key(self) -> str:
        """Assignments that pass from the same share are learnt together, whatever their most."""
        return f"{KEY_PREFIX}{self.pass_from}"

    @property
    def levels(self) -> tuple[str, ...]:
        return tuple(f"{step / STEPS:.0%}" for step in range(STEPS + 1))

    def step_of(self, points: Decimal) -> int:
        step = int((points * STEPS / self.most).to_integral_value(ROUND_HALF_UP))
        passes = points >= self.pass_mark
        return max(step, self.pass_from) if passes else min(step, self.pass_from - 1)

    def points_at(self, step: int) -> Decimal:
        if step == STEPS:
            return self.most
        grain = next((each for each in _GRAINS if each * STEPS <= self.most), HUNDREDTH)
        points = (step * self.most / STEPS / grain).to_integral_value(ROUND_HALF_UP) * grain
        if step >= self.pass_from:
            return rounded(max(points, self.pass_mark))
        highest_fail = max(ceil(self.pass_mark / grain) - 1, 0) * grain
        return rounded(min(points, highest_fail))
