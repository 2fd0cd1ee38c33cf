"""Which of the teachers' ticks stand, and what they make of a hand-in's points."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from cies_app.models import Assignment, Submission, Tick
from grading.assessment import Assessment, PointResult
from grading.criteria import Criteria
from grading.judging.content import with_points


def standing(ticks: Iterable[Tick]) -> list[Tick]:
    """One for each hand-in and point: the latest, unless two independent markers differ."""
    groups = defaultdict(list)
    for tick in sorted(ticks, key=lambda each: each.pk):
        groups[tick.submission_id, tick.key].append(tick)
    return [
        group[-1]
        for group in groups.values()
        if not group[-1].independent or len({t.status for t in group if t.independent}) == 1
    ]


def standing_ticks(assignment: Assignment) -> list[Tick]:
    return standing(Tick.objects.filter(assignment=assignment, submission__withdrawn=False))


def standing_on(submission: Submission) -> dict[str, Tick]:
    """By the point's key."""
    return {tick.key: tick for tick in standing(Tick.objects.filter(submission=submission))}


def ticks_in_verdict(submission: Submission) -> dict[str, Tick]:
    """None yet where the verdict is hidden, which must stay CIES's own to be a fair test, or
    where it would show one marker what the other thinks."""
    undecided_by_two = submission.assignment.double_marking and submission.decision_id is None
    return {} if submission.verdict_hidden or undecided_by_two else standing_on(submission)


def following_ticks(
    result: Assessment, criteria: Criteria, ticks: Mapping[str, Tick]
) -> Assessment:
    return with_points(
        result, criteria, with_ticks((*result.points, *result.misconceptions), ticks)
    )


def with_ticks(results: Iterable[PointResult], ticks: Mapping[str, Tick]) -> list[PointResult]:
    return [as_ticked(each, ticks[each.key]) if each.key in ticks else each for each in results]


def as_ticked(result: PointResult, tick: Tick) -> PointResult:
    passage, status = tick.passage, tick.status
    told: dict[str, Any] = {"status": status, "ticked": True, "on_slide": passage.on_slide}
    start, end = (None if at is None else round(at, 2) for at in (passage.start, passage.end))
    return replace(result, start=start, end=end, quote=passage.quote or None, **told)
