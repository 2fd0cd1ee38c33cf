"""Keeping what the judge found, so that a point is judged once for each recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cies_app.models import PointFinding, Submission
from grading.assessment import Assessment, PointResult
from grading.criteria import Criteria
from grading.findings import Finding
from grading.runtime.serialization import to_plain


@dataclass(frozen=True)
class Found:
    """The judge's own word on each point and misconception, in the criteria's order."""

    findings: Sequence[Finding] = ()
    # As `PointFinding.source`.
    source: str = ""


def stored_findings(submission: Submission, criteria: Criteria) -> tuple[Finding, ...]:
    """In the criteria's order, for those that were judged in this wording."""
    rows = PointFinding.objects.filter(submission=submission) if criteria.statements else ()
    found = {finding.point: finding for finding in (row.finding for row in rows)}
    return tuple(found[point.text] for point in criteria.statements if point.text in found)


def keep(submission: Submission, result: Assessment, found: Found) -> None:
    """`result` is without this submission's own ticks."""
    PointFinding.objects.filter(submission=submission).delete()
    untaught = {finding.point: to_plain(finding) for finding in found.findings}
    PointFinding.objects.bulk_create(
        PointFinding(
            submission=submission,
            assignment_id=submission.assignment_id,
            key=each.key,
            untaught=untaught[each.point],
            source=found.source,
            **columns_of(each),
        )
        for each in (*result.points, *result.misconceptions)
        if each.point in untaught
    )


def columns_of(result: PointResult) -> dict[str, Any]:
    names = ("status", "probability", "start", "end", "on_slide")
    return {name: getattr(result, name) for name in names} | {"quote": result.quote or ""}
