"""What a student is told of the points: nothing, unless their teacher shares them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from cies_app.models import Assessment, Decision, Submission, Verdict
from cies_app.services.points.ticks import following_ticks, standing_on, with_ticks
from grading.assessment import PointResult
from grading.criteria import Criteria, Point
from grading.judging.content import CONTENT_CHECKS, is_for_teachers, is_made


@dataclass(frozen=True)
class ToldPoints:
    points: tuple[PointResult, ...] = ()
    # Only those that the student stated.
    misconceptions: tuple[PointResult, ...] = ()


def as_set_for_students(criteria: Criteria, shared: bool) -> Criteria:
    """A list of misconceptions would teach them, so students never get it."""
    criteria = replace(criteria, misconceptions=())
    return criteria if shared else replace(criteria, points=(), min_points=0)


def told_points(
    submission: Submission, assessment: Assessment | None, decision: Decision | None = None
) -> ToldPoints:
    """Without a decision, it is a practice run."""
    assignment = submission.assignment
    if assessment is None or not assignment.share_points:
        return ToldPoints()
    criteria = assignment.current_criteria().criteria
    ticks, found = standing_on(submission), assessment.findings
    # Where the teacher overruled the verdict, CIES's own calls could contradict the grade.
    overruled = decision is not None and decision.grade != assessment.verdict

    def told(results: Iterable[PointResult], as_set: Iterable[Point]) -> Iterable[PointResult]:
        # What was removed or reworded before the points were shared was never meant to be seen.
        wordings = {point.key: point.text for point in as_set}
        for each in with_ticks((each for each in results if each.key in wordings), ticks):
            if overruled and not each.ticked:
                each = replace(each, status="unsure")
            if each.status in ("missing", "unsure"):
                each = replace(each, start=None, end=None, quote=None, on_slide=False)
            yield replace(each, point=wordings[each.key], probability=None)

    stated = filter(is_made, told(found.misconceptions, criteria.misconceptions))
    return ToldPoints(tuple(told(found.points, criteria.points)), tuple(stated))


def told_reasons(submission: Submission, assessment: Assessment) -> list[str]:
    """The verdict's reasons without any that name or count the points."""
    found = assessment.findings
    reasons = [reason for reason in found.reasons if not is_for_teachers(reason)]
    if found.verdict != Verdict.UNQUALIFIED or not (found.points or found.misconceptions):
        return reasons
    # A verdict that was hidden, or marked by two, has not followed the ticks.
    criteria = replace(assessment.criteria.criteria, waived=found.waived)
    checks = following_ticks(found, criteria, standing_on(submission)).checks
    failed = any(check.met is False and check.measure in CONTENT_CHECKS for check in checks)
    content = _("The talk does not get across all that your teacher was looking for.")
    return [content, *reasons] if failed else reasons
