"""How a class is doing, over the attempts that count. Blind work is left out until decided."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course, Grade
from cies_app.scheme import RubricRow, Scale
from cies_app.services import access
from cies_app.services.queues import tallies


@dataclass(frozen=True)
class Weakness:
    # A measure's name, or "key_term".
    measure: str
    # The end of the band that was missed: "low" or "high".
    end: str
    missed: int
    checked: int

    @property
    def share(self) -> float:
        return self.missed / self.checked


@dataclass(frozen=True)
class Results:
    """Grades are teachers' decisions, released or not."""

    findings: Counter[tuple[Any, ...]]

    def with_grade(self, grade: str) -> int:
        return self.findings["grade", grade]

    @property
    def graded(self) -> int:
        return sum(map(self.with_grade, Grade.values))

    def on_scale(self, scale: Scale) -> list[int]:
        """How many have each level, worst first."""
        return [self.findings["level", scale.key, index] for index in range(len(scale.levels))]

    def on_row(self, row: RubricRow) -> list[int]:
        return [self.findings["rubric", row.key, index] for index in range(len(row.levels))]

    @property
    def weaknesses(self) -> list[Weakness]:
        """Criteria and advice that recordings missed, the most common first."""
        found = [
            Weakness(key[1], key[2], size, self.findings["checked", key[1]])
            for key, size in self.findings.items()
            if key[0] == "missed"
        ]
        return sorted(found, key=lambda each: (-each.missed, each.measure, each.end))


@dataclass(frozen=True)
class Overview:
    # Oldest first.
    by_assignment: dict[Assignment, Results]

    @property
    def whole(self) -> Results:
        return Results(sum((each.findings for each in self.by_assignment.values()), Counter()))


def overview_of(teacher: User, course: Course) -> Overview:
    access.require(Role.TEACHER, teacher, course)
    assignments = sorted(
        Assignment.objects.filter(course=course), key=lambda each: each.due_at or each.created_at
    )
    findings = tallies.read([each.pk for each in assignments], tallies.OVERVIEW)
    return Overview({each: Results(findings[each.pk]) for each in assignments})
