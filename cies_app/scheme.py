"""The grades that an assignment gives beyond qualified and unqualified. Levels run worst first.

A row or a level is identified by the wording that it had first, so its `id` outlasts every edit.
A `key` stands for one row, or a scale, with certain levels in a certain order: beside the same key
an index always means the same level. Grades, tallies and a model's heads are stored by key.
What a level is worth is no part of either.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from decimal import ROUND_CEILING, Decimal
from typing import Any, Self

from cies_app.i18n.decimals import HUNDREDTH, json_number, rounded
from grading.criteria import Band

# A key and the index of a level.
Place = tuple[str, int]

# What a row can be tied to besides a measure: the share made of the points that a talk must make.
POINTS_MADE = "points_made"
_DECIMALS = {
    *("values", "boundaries", "points"),
    *("max_points", "pass_points", "percent_per_day", "max_percent"),
}


def _key(*ids: Any) -> str:
    """The same first wording has the same key, so that a copied assignment trains the same head."""
    return hashlib.sha256(json.dumps(ids).encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Scale:
    levels: tuple[str, ...]
    # The index of the lowest level that is qualified.
    pass_from: int
    # Empty until a level is reworded.
    first_levels: tuple[str, ...] = ()
    # What each level is worth, in percent. Empty until a teacher sets them.
    values: tuple[Decimal, ...] = ()
    # In an assignment with points, the lowest percentage that earns each level.
    boundaries: tuple[Decimal, ...] = ()

    @property
    def id(self) -> str:
        """No row has this one, since a row needs a title."""
        return ""

    @property
    def level_ids(self) -> tuple[str, ...]:
        return self.first_levels or self.levels

    @property
    def key(self) -> str:
        return _key(self.level_ids, self.pass_from)

    def grade_at(self, level: int) -> str:
        return "qualified" if level >= self.pass_from else "unqualified"


@dataclass(frozen=True)
class Tie:
    """What a row's level is proposed from: the best level whose band holds the measure."""

    # A measure's name, or `POINTS_MADE`.
    measure: str
    # One for each level above the worst. `POINTS_MADE` may have none, and is then spread evenly.
    bands: tuple[Band, ...] = ()


@dataclass(frozen=True)
class RubricRow:
    title: str
    levels: tuple[str, ...]
    # What earns each level. Empty, or one for each.
    descriptions: tuple[str, ...] = ()
    # Each is empty until it is reworded.
    first_title: str = ""
    first_levels: tuple[str, ...] = ()
    # Empty, or what each level earns. They count only in an assignment with points.
    points: tuple[Decimal, ...] = ()
    tie: Tie | None = None

    @property
    def id(self) -> str:
        return self.first_title or self.title

    @property
    def level_ids(self) -> tuple[str, ...]:
        return self.first_levels or self.levels

    @property
    def key(self) -> str:
        return _key(self.id, self.level_ids)


Part = Scale | RubricRow


@dataclass(frozen=True)
class LatePenalty:
    """In percent of the assignment's points, for each day or part of a day."""

    percent_per_day: Decimal
    max_percent: Decimal = Decimal(100)

    def percent_after(self, days: int) -> Decimal:
        return min(self.percent_per_day * days, self.max_percent)


def best_total(rows: Iterable[RubricRow]) -> Decimal:
    return rounded(sum(max(row.points, default=0) for row in rows))


@dataclass(frozen=True)
class Scheme:
    scale: Scale | None = None
    rubric: tuple[RubricRow, ...] = ()
    # With this the assignment is graded in points, and a scale only gives the total a letter.
    max_points: Decimal | None = None
    # As the teacher set it. Read `pass_mark`.
    pass_points: Decimal | None = None
    late_penalty: LatePenalty | None = None

    @property
    def scored_rows(self) -> tuple[RubricRow, ...]:
        """Those that add up to the total."""
        return tuple(row for row in self.rubric if row.points) if self.max_points else ()

    @property
    def level_marks(self) -> tuple[Decimal, ...]:
        """The lowest total that earns each level of the scale."""
        most, scale = self.max_points, self.scale
        exact = (each * most / 100 for each in scale.boundaries) if most and scale else ()
        return tuple(rounded(each.quantize(HUNDREDTH, ROUND_CEILING)) for each in exact)

    @property
    def pass_mark(self) -> Decimal:
        """The lowest total that is qualified: by the letters, or as set, or else half."""
        if self.scale and (marks := self.level_marks):
            return marks[self.scale.pass_from]
        half = rounded(Decimal(self.max_points or 0) / 2)
        return half if self.pass_points is None else self.pass_points

    @property
    def has_numbers(self) -> bool:
        """A grade is worth more than all or nothing."""
        return bool(self.max_points or (self.scale and self.scale.values))

    @property
    def max_score(self) -> Decimal:
        """What a grade's number is out of."""
        return self.max_points or Decimal(100 if self.has_numbers else 1)

    @property
    def parts(self) -> dict[str, Part]:
        """The scale and the rows, by id."""
        return {part.id: part for part in (self.scale, *self.rubric) if part}

    def places_of(self, earlier: Iterable["Scheme"]) -> dict[Place, Place]:
        """Where each level of those schemes is in this one, if it still is."""
        here = {
            (part.id, level): (part.key, index)
            for part in self.parts.values()
            for index, level in enumerate(part.level_ids)
        }
        return {
            (key, index): here[part.id, level]
            for key, part in {p.key: p for each in earlier for p in each.parts.values()}.items()
            for index, level in enumerate(part.level_ids)
            if (part.id, level) in here
        }

    def as_dict(self) -> dict[str, Any]:
        return json.loads(json.dumps(asdict(self), default=json_number))

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**_read(stored))


def _read(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _value(name, each) for name, each in stored.items()}


def _value(name: str, stored: Any) -> Any:
    if isinstance(stored, list | tuple):
        return tuple(_value(name, each) for each in stored)
    if isinstance(stored, Mapping):
        return _RECORDS[name](**_read(stored))
    return Decimal(str(stored)) if name in _DECIMALS and stored is not None else stored


_RECORDS = {
    "scale": Scale,
    "rubric": RubricRow,
    "tie": Tie,
    "bands": Band,
    "late_penalty": LatePenalty,
}
