"""A grade as one value: pass or fail, the scale's level, the rubric's marks and the points.

All the arithmetic of a mark is here. Pages, exports, REST and an LMS show what it gives.
"""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from decimal import Decimal
from typing import Any, NamedTuple, Self

from cies_app.i18n.decimals import json_number, rounded
from cies_app.mark_steps import STEPS, MarkSteps
from cies_app.scheme import Part, RubricRow, Scale, Scheme

ZERO = Decimal(0)
_COLUMNS = (
    *("grade", "level", "rubric"),
    *("points", "typed_points", "adjustment", "scored_comments", "days_late"),
)


class AppliedComment(NamedTuple):
    """A saved comment with a deduction or a bonus, as it was when the mark was totalled."""

    key: int
    text: str
    points: Decimal


@dataclass(frozen=True)
class Choice:
    """What a teacher chooses or a model proposes. Any part may be missing."""

    grade: str = ""
    # An index into the scale's levels, and one into each row's, by the row's key.
    level: int | None = None
    rubric: Mapping[str, int] = field(default_factory=dict)
    _: KW_ONLY
    # They take the place of the rubric's sum.
    typed_points: Decimal | None = None
    adjustment: Decimal = ZERO
    comment_keys: tuple[int, ...] = ()


@dataclass(frozen=True)
class GradeValue(Choice):
    """A choice with the scheme that gives it its meaning."""

    scheme: Scheme = field(default_factory=Scheme)
    _: KW_ONLY
    # One for each of `comment_keys`.
    scored_comments: tuple[AppliedComment, ...] = ()
    days_late: int = 0
    # The total. It is stored, so that no later change can move a released one.
    points: Decimal | None = None

    @staticmethod
    def columns(prefix: str = "") -> list[str]:
        """What a query must select of a decision or a mark for `from_row`."""
        return [prefix + name for name in _COLUMNS]

    @classmethod
    def from_row(cls, row: Mapping[str, Any], scheme: Scheme, prefix: str = "") -> Self:
        stored = {name: row[prefix + name] for name in _COLUMNS}
        for name in ("points", "typed_points", "adjustment"):
            stored[name] = None if stored[name] is None else rounded(stored[name])
        applied = stored["scored_comments"] = tuple(
            AppliedComment(each["key"], each["text"], Decimal(str(each["points"])))
            for each in stored["scored_comments"]
        )
        return cls(**stored, scheme=scheme, comment_keys=tuple(each.key for each in applied))

    def as_row(self) -> dict[str, Any]:
        applied = [
            each._asdict() | {"points": json_number(each.points)} for each in self.scored_comments
        ]
        return {name: getattr(self, name) for name in _COLUMNS} | {"scored_comments": applied}

    @property
    def unmarked_rows(self) -> list[RubricRow]:
        """Those that the total still waits for."""
        rows = self.scheme.scored_rows if self.typed_points is None else ()
        return [row for row in rows if row.key not in self.rubric]

    @property
    def can_be_totalled(self) -> bool:
        typed = self.typed_points is not None and self.scheme.max_points
        return bool(typed or self.scheme.scored_rows) and not self.unmarked_rows

    @property
    def earned(self) -> Decimal:
        """The points typed, or else the sum of the rows that are marked."""
        if self.typed_points is not None:
            return self.typed_points
        rows = (row for row in self.scheme.scored_rows if row.key in self.rubric)
        return rounded(sum(row.points[self.rubric[row.key]] for row in rows))

    @property
    def unbounded(self) -> Decimal:
        """With the adjustment, the deductions and the bonuses."""
        return rounded(self.earned + self.adjustment + sum(c.points for c in self.scored_comments))

    @property
    def subtotal(self) -> Decimal:
        """Before the late penalty, and so what the work itself is worth."""
        return max(ZERO, min(self.unbounded, self.scheme.max_points or ZERO))

    @property
    def penalty(self) -> Decimal:
        """The points that lateness takes off, which are never more than there are."""
        rule, most = self.scheme.late_penalty, self.scheme.max_points
        due = rounded(most * rule.percent_after(self.days_late) / 100) if rule and most else ZERO
        return min(due, self.subtotal)

    def totalled(self) -> Self:
        """With the points that it comes to, and the grade and the letter that follow from them."""
        points, scheme = rounded(self.subtotal - self.penalty), self.scheme
        reached = [level for level, mark in enumerate(scheme.level_marks) if points >= mark]
        grade = "qualified" if points >= scheme.pass_mark else "unqualified"
        return replace(self, points=points, grade=grade, level=max(reached, default=None))

    @property
    def on_merit(self) -> Self:
        """As if it had come on time: the grade to hold against a verdict, or to learn from."""
        penalised = self.points is not None and self.penalty
        return replace(self, days_late=0).totalled() if penalised else self

    def mean_with(self, other: Self) -> Self:
        """Of two totalled marks. What the markers did not both give goes into the adjustment."""
        rubric = {key: at for key, at in self.rubric.items() if other.rubric.get(key) == at}
        shared = tuple(each for each in self.scored_comments if each in other.scored_comments)
        both = replace(
            self,
            rubric=rubric,
            scored_comments=shared,
            comment_keys=tuple(each.key for each in shared),
            adjustment=ZERO,
        )
        if both.unmarked_rows or self.earned != other.earned:
            both = replace(both, typed_points=rounded((self.earned + other.earned) / 2))
        mean = rounded((self.subtotal + other.subtotal) / 2)
        return replace(both, adjustment=rounded(mean - both.unbounded)).totalled()

    @property
    def level_name(self) -> str:
        scale = self.scheme.scale
        return scale.levels[self.level] if scale and self.level is not None else ""

    @property
    def label(self) -> str:
        """Such as 17/20, B, or 17/20 (B). Empty for a plain pass or fail."""
        if self.points is None:
            return self.level_name
        total = f"{self.points}/{self.scheme.max_points}"
        return f"{total} ({self.level_name})" if self.level_name else total

    def counted_on(self, newest_first: Iterable[Scheme]) -> Self:
        """To take the number from. A level is worth the same whenever it was given.

        A scale that has lost the level, or moved its pass mark past it, is passed over.
        """
        if self.points is not None or self.level is None or self.scheme.scale is None:
            return self
        given = self.scheme.scale.level_ids[self.level]
        for scheme in newest_first:
            if (scale := scheme.scale) and not scheme.max_points and given in scale.level_ids:
                level = scale.level_ids.index(given)
                if scale.grade_at(level) == self.grade:
                    return replace(self, level=level, rubric={}, scheme=scheme)
        return self

    @property
    def number(self) -> Decimal:
        """Out of `scheme.max_score`.

        A level without a value counts as all or nothing, since any number in between would lie on
        the wrong side of some other system's pass mark.
        """
        if self.points is not None:
            return self.points
        if (scale := self.scheme.scale) and scale.values and self.level is not None:
            return scale.values[self.level]
        return self.scheme.max_score if self.grade == "qualified" else ZERO

    @property
    def score(self) -> tuple[float, float]:
        """The number and the most that it can be, ready for JSON."""
        return json_number(self.number), json_number(self.scheme.max_score)

    @property
    def rubric_rows(self) -> list[tuple[RubricRow, int]]:
        """Each row that was marked, with the index of its level."""
        rows = self.scheme.rubric if self.rubric else ()
        return [(row, self.rubric[row.key]) for row in rows if row.key in self.rubric]

    @property
    def marks(self) -> list[tuple[Part, int]]:
        """The level on the scale, and then the rubric's rows."""
        scale = self.scheme.scale
        return [
            *([(scale, self.level)] if scale and self.level is not None else []),
            *self.rubric_rows,
        ]

    @property
    def level_ids(self) -> dict[str, str]:
        """By the id of the scale and of each row. It is the same in any wording and order."""
        return {part.id: part.level_ids[index] for part, index in self.marks}

    @property
    def by_key(self) -> dict[str, tuple[int, int]]:
        """As a model learns it: each level given, and how many there are."""
        levels = {part.key: (index, len(part.levels)) for part, index in self.on_merit.marks}
        if self.points is not None and (steps := MarkSteps.of(self.scheme)):
            levels[steps.key] = steps.step_of(self.subtotal), STEPS + 1
        return levels

    def agrees_with(self, other: "GradeValue", tolerance: Decimal = ZERO) -> bool:
        """A pass and a fail never agree, unless the pass mark has moved past one level."""
        if self.points is not None and other.points is not None:
            return self.grade == other.grade and abs(self.subtotal - other.subtotal) <= tolerance
        same_grade = self.level is not None or self.grade == other.grade
        return same_grade and (self.level_ids, self.points) == (other.level_ids, other.points)

    def on(self, scheme: Scheme) -> "GradeValue":
        """The same grade on another version of its scheme, less the marks that have no place.

        Typed points have none under another maximum. The total stays until it is `totalled`.
        """
        given = self.level_ids
        found = {
            part.id: part.level_ids.index(given[part.id])
            for part in scheme.parts.values()
            if given.get(part.id) in part.level_ids
        }
        level = found.get(scheme.scale.id) if scheme.scale else None
        rubric = {row.key: found[row.id] for row in scheme.rubric if row.id in found}
        moved = replace(self, level=level, rubric=rubric, scheme=scheme)
        if scheme.max_points == self.scheme.max_points:
            return moved
        return replace(moved, typed_points=None, points=None)

    def reworded(self, latest: Scheme) -> "GradeValue":
        """In the latest words and order. A mark that has no place there keeps its own words."""
        if latest == self.scheme:
            return self
        own, lost = self.scheme.parts, self.level_ids.keys() - self.on(latest).level_ids.keys()
        kept = [
            _worth_as_before(part, own[name])
            for name, part in latest.parts.items()
            if name in own.keys() - lost
        ]
        parts = [*kept, *(part for name, part in own.items() if name in lost)]
        scale = next((part for part in parts if isinstance(part, Scale)), None)
        rubric = tuple(part for part in parts if isinstance(part, RubricRow))
        return self.on(replace(self.scheme, scale=scale, rubric=rubric))


def _worth_as_before(part: Part, earlier: Part) -> Part:
    """New words never bring new numbers to a grade. Only a new level has its own."""
    numbers: dict[str, Any] = {}
    for name in ("values", "boundaries") if isinstance(part, Scale) else ("points",):
        then = dict(zip(earlier.level_ids, getattr(earlier, name), strict=False))
        worth = dict(zip(part.level_ids, getattr(part, name), strict=False)) | then
        numbers[name] = tuple(worth.get(level, ZERO) for level in part.level_ids) if then else ()
    return replace(part, **numbers)
