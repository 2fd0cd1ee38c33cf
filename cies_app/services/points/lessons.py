"""What a class's ticks teach about each point. Only workers ask: it loads numpy."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.db.models import QuerySet

from cies_app.models import Assignment, KeptTick, PointFinding, Submission, Tick
from cies_app.services.points.ticks import standing
from grading import findings as engine
from grading.assessment import PointResult
from grading.criteria import MAX_POINTS, Criteria
from grading.judging.content import result_of

if TYPE_CHECKING:
    from grading.content.ticks import Lesson

# A copy of a copy learns from both, and so on for this many.
MAX_GENERATIONS = 10


def lineage_of(assignment: Assignment) -> list[UUID]:
    """It and those that it was copied from."""
    keys, origin = [assignment.pk], assignment.serializable_value("copied_from")
    while origin and len(keys) <= MAX_GENERATIONS:
        keys.append(origin)
        origin = Assignment.objects.filter(pk=origin).values_list("copied_from", flat=True).first()
    return keys


def teaching(lineage: Sequence[UUID]) -> tuple[QuerySet[KeptTick], QuerySet[Tick]]:
    """A withdrawn hand-in teaches nothing, since it may be somebody else's recording."""
    ticks = Tick.objects.filter(assignment__in=lineage, submission__withdrawn=False)
    return KeptTick.objects.filter(assignment__in=lineage), ticks


def lesson_on(lineage: Sequence[UUID], key: str) -> "Lesson":
    from grading.content.ticks import MAX_TICKS

    kept, ticks = teaching(lineage)
    oldest_first: list[Any] = [*kept.filter(key=key).order_by("-pk")[:MAX_TICKS]][::-1]
    oldest_first += standing(ticks.filter(key=key).order_by("-pk")[: 2 * MAX_TICKS])
    return _learnt(tuple(engine.Tick(each.passage, each.status) for each in oldest_first))


@lru_cache(maxsize=2 * MAX_POINTS)
def _learnt(ticks: tuple[engine.Tick, ...]) -> "Lesson":
    """A class is scored one hand-in after another, by the same ticks."""
    from grading.content.ticks import learn

    return learn(ticks)


def taught(
    submission: Submission, criteria: Criteria, findings: Sequence[engine.Finding]
) -> list[PointResult]:
    """A point that is ticked here learns nothing more, or CIES would only repeat the teacher."""
    if not findings:
        return []
    lineage = lineage_of(submission.assignment)
    ticked = set(Tick.objects.filter(submission=submission).values_list("key", flat=True))
    rows = PointFinding.objects.filter(submission=submission, key__in=ticked)
    before = {row.finding: row.result for row in rows}
    return [
        before.get(finding, result_of(finding))
        if point.key in ticked
        else result_of(lesson_on(lineage, point.key).applied_to(finding))
        for point, finding in zip(criteria.statements, findings, strict=True)
    ]
