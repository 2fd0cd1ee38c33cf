"""A grade as one value: pass or fail, the scale's level and the rubric's marks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from cies_app.scheme import Part, RubricRow, Scale, Scheme


@dataclass(frozen=True)
class Choice:
    """What a teacher chooses or a model proposes. Any part may be missing."""

    grade: str = ""
    # An index into the scale's levels, and one into each row's, by the row's key.
    level: int | None = None
    rubric: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class GradeValue(Choice):
    """A choice with the scheme that gives it its meaning."""

    scheme: Scheme = field(default_factory=Scheme)

    @staticmethod
    def columns(prefix: str = "") -> list[str]:
        """What a query must select of a decision or a mark for `from_row`."""
        return [prefix + name for name in ("grade", "level", "rubric")]

    @classmethod
    def from_row(cls, row: Mapping[str, Any], scheme: Scheme, prefix: str = "") -> Self:
        grade, level, rubric = (row[name] for name in cls.columns(prefix))
        return cls(grade, level, rubric, scheme)

    @property
    def level_name(self) -> str:
        scale = self.scheme.scale
        return scale.levels[self.level] if scale and self.level is not None else ""

    @property
    def score(self) -> tuple[int, int]:
        """What is given, and the most. Levels are evenly spaced, from nothing for the lowest."""
        if (scale := self.scheme.scale) and self.level is not None:
            return self.level, len(scale.levels) - 1
        return int(self.grade == "qualified"), 1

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
        return {part.key: (index, len(part.levels)) for part, index in self.marks}

    def agrees_with(self, other: "GradeValue") -> bool:
        """The same level agrees even where the pass mark has moved between the two."""
        same_grade = self.level is not None or self.grade == other.grade
        return same_grade and self.level_ids == other.level_ids

    def on(self, scheme: Scheme) -> "GradeValue":
        """The same grade on another version of its scheme, less the marks that have no place."""
        given = self.level_ids
        found = {
            part.id: part.level_ids.index(given[part.id])
            for part in scheme.parts.values()
            if given.get(part.id) in part.level_ids
        }
        level = found.get(scheme.scale.id) if scheme.scale else None
        rubric = {row.key: found[row.id] for row in scheme.rubric if row.id in found}
        return GradeValue(self.grade, level, rubric, scheme)

    def reworded(self, latest: Scheme) -> "GradeValue":
        """In the latest words and order. A mark that has no place there keeps its own words."""
        if latest == self.scheme:
            return self
        own, lost = self.scheme.parts, self.level_ids.keys() - self.on(latest).level_ids.keys()
        kept = {name: part for name, part in latest.parts.items() if name in own.keys() - lost}
        parts = [*kept.values(), *(part for name, part in own.items() if name in lost)]
        scale = next((part for part in parts if isinstance(part, Scale)), None)
        return self.on(Scheme(scale, tuple(p for p in parts if isinstance(p, RubricRow))))
