"""How a class is doing, over the attempts that count. Blind work is left out until decided."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course, CriteriaVersion, Grade
from cies_app.scheme import Part
from cies_app.services import access
from cies_app.services.queue_entries import tallies
from cies_app.services.results.class_points import PointSpread, spreads

BAND_PERCENT = 10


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
    """A student's grade is their released one, or else the decision that awaits release."""

    findings: Counter[tuple[Any, ...]]
    # Of one assignment, as it has them now.
    points: Sequence[PointSpread] = ()

    def with_grade(self, grade: str) -> int:
        return self.findings["grade", grade]

    @property
    def graded(self) -> int:
        return sum(map(self.with_grade, Grade.values))

    @property
    def _percents(self) -> list[int]:
        """How many marks have each whole percent. A plain pass or fail is no mark."""
        return [self.findings["percent", percent] for percent in range(101)]

    @property
    def bands(self) -> list[int]:
        """How many marks lie in each tenth of full marks. The last has full marks too."""
        *below, full = self._percents
        sizes = [sum(below[low : low + BAND_PERCENT]) for low in range(0, 100, BAND_PERCENT)]
        return [*sizes[:-1], sizes[-1] + full]

    @property
    def median_percent(self) -> int | None:
        """The highest whole percent that half of the marks reach."""
        reached = list(accumulate(reversed(self._percents)))
        halfway = (100 - at for at, size in enumerate(reached) if 2 * size >= reached[-1] > 0)
        return next(halfway, None)

    def on(self, part: Part) -> list[int]:
        """How many have each level of the scale or of a rubric's row, worst first."""
        return [self.findings["level", part.key, index] for index in range(len(part.levels))]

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
    versions = defaultdict(list)
    for version in CriteriaVersion.objects.filter(assignment__course=course).order_by("-number"):
        versions[version.serializable_value("assignment")].append(version)
    return Overview({each: _results(findings[each.pk], versions[each.pk]) for each in assignments})


def _results(findings: Counter[tuple[Any, ...]], versions: list[CriteriaVersion]) -> Results:
    """Levels are tallied as they were given, and shown on the newest scheme, which comes first."""
    places = versions[0].scheme.places_of(each.scheme for each in versions)
    moved = Counter[tuple[Any, ...]]()
    for (kind, *about), size in findings.items():
        moved[kind, *places.get(tuple(about), about)] += size
    return Results(moved, spreads(versions[0].criteria, findings))
