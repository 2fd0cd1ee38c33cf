"""How a class did on each point, and passages to play of the points that it missed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from cies_app.adapter import Role, User
from cies_app.models import Assignment, PointFinding, PointStatus, Submission, Tick
from cies_app.models.review.queue_entries import BLIND
from cies_app.services import access
from cies_app.services.queue_entries.entries import points_of, with_findings
from cies_app.services.shared.names import name_for_markers
from grading.criteria import Criteria, Point

# The class missed a point if at least one talk in so many did.
MISSED_BY_ONE_IN = 3
MAX_MISSED = 5
PASSAGES_OF_A_STATUS = 2
# Only with these did a student say something on the point.
SPOKEN = (PointStatus.CONTRADICTED, PointStatus.COVERED)


@dataclass(frozen=True)
class PointSpread:
    point: Point
    misconception: bool
    # How many talks have each status, with the teachers' ticks in place of what CIES found.
    talks: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.talks.values())

    @property
    def missed(self) -> int:
        """What is unsure is no miss. Of a misconception, these are the talks that stated it."""
        if self.misconception:
            return self.talks[PointStatus.COVERED]
        return self.talks[PointStatus.MISSING] + self.talks[PointStatus.CONTRADICTED]

    @property
    def missed_by_class(self) -> bool:
        return 0 < self.total <= self.missed * MISSED_BY_ONE_IN


@dataclass(frozen=True)
class Passage:
    submission: Submission
    # A name, or a code where names are hidden.
    student: str
    status: str
    start: float
    end: float
    quote: str
    ticked: bool


def spreads(criteria: Criteria, findings: Counter[tuple[Any, ...]]) -> list[PointSpread]:
    """The points and then the misconceptions, as the teacher has listed them."""
    return [
        PointSpread(
            point,
            at >= len(criteria.points),
            {status: findings["point", point.key, status] for status in PointStatus.values},
        )
        for at, point in enumerate(criteria.statements)
    ]


def most_missed(points: Sequence[PointSpread]) -> list[PointSpread]:
    missed = [each for each in points if each.missed_by_class]
    return sorted(missed, key=lambda each: -each.missed / each.total)[:MAX_MISSED]


def passages_on(
    teacher: User, assignment: Assignment, points: Sequence[PointSpread]
) -> dict[str, list[Passage]]:
    """By the point's key, a few talks that made it and a few that contradicted it."""
    access.require(Role.TEACHER, teacher, assignment.course)
    wanted = {
        (each.point.key, status): list(_candidates(assignment, each.point.key, status))
        for each in points
        for status in SPOKEN
        if each.talks[status]
    }
    rows = Submission.objects.select_related("student", "assignment")
    hand_ins = with_findings(rows).in_bulk({key for keys in wanted.values() for key in keys})
    # The same reading as the tallies', so that a passage never disagrees with the counts.
    read = {key: points_of(each) for key, each in hand_ins.items()}
    passages: dict[str, list[Passage]] = {each.point.key: [] for each in points}
    for (key, status), candidates in wanted.items():
        passages[key] += [
            Passage(
                hand_ins[candidate],
                name_for_markers(hand_ins[candidate].student, assignment),
                *(status, said.start, said.end, said.quote, said.ticked),
            )
            for candidate in dict.fromkeys(candidates)
            for said in read.get(candidate, ())
            if (said.key, said.status) == (key, status)
            if said.quote and said.start is not None and said.end is not None
        ][:PASSAGES_OF_A_STATUS]
    return passages


def _candidates(assignment: Assignment, key: str, status: str) -> Iterator[UUID]:
    """First those that a teacher ticked. Some may prove to have no passage."""
    shown = Q(submission__queue_entry__counts=True) & ~Q(submission__queue_entry__verdict=BLIND)
    on_it = shown & Q(assignment=assignment, key=key, status=status)
    ticks = Tick.objects.filter(key=key)
    if assignment.double_marking:
        # Until there is a grade, not even the existence of a marker's tick may show.
        ticks = ticks.exclude(submission__decision=None)
    unticked = ~Exists(ticks.filter(submission=OuterRef("submission")))
    for rows in (ticks.filter(on_it), PointFinding.objects.filter(on_it, unticked, on_slide=False)):
        yield from rows.order_by().values_list("submission", flat=True)[: 2 * PASSAGES_OF_A_STATUS]
