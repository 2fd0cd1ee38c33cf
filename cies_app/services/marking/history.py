"""All that happened to a submission, as far as the teacher who asks may know it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from cies_app.adapter import User, get_adapter
from cies_app.models import Assessment, Comment, Decision, Mark, MarkingEvent, Submission
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import require_marker

Row = Assessment | Comment | Decision | Mark | MarkingEvent
ON_COMMENTS = (MarkingEvent.Kind.COMMENT_EDITED, MarkingEvent.Kind.COMMENT_DELETED)


@dataclass(frozen=True)
class Step:
    kind: Literal["assessment", "mark", "decision", "comment", "event"]
    time: datetime
    row: Row


def event(teacher: User, submission: Submission, kind: str, detail: str = "") -> MarkingEvent:
    """Not yet saved, so that many can be written at once."""
    name = get_adapter().name_of(teacher)
    return MarkingEvent(
        submission=submission, kind=kind, teacher=teacher, teacher_name=name, detail=detail
    )


def _worth_telling(assessments: Iterable[Assessment]) -> Iterator[Assessment]:
    """Of those that ticks made, only the ones that turned the verdict."""
    before = ""
    for each in sorted(assessments, key=lambda row: row.pk):
        if each.job_id or each.verdict != before:
            yield each
        before = each.verdict


def history_of(teacher: User, submission: Submission) -> list[Step]:
    """Newest first."""
    require_marker(teacher, submission)
    own = {"submission": submission}
    assessments = Assessment.objects.filter(**own).select_related("criteria").defer("result")
    marks = Mark.objects.filter(**own).select_related("criteria")
    comments = Comment.objects.filter(**own)
    events = MarkingEvent.objects.filter(**own)
    if submission.verdict_hidden:
        assessments = assessments.none()
    if marks_on(submission).sealed:
        marks, comments = marks.filter(teacher=teacher), comments.filter(author=teacher)
        events = events.filter(teacher=teacher) | events.exclude(kind__in=ON_COMMENTS)
    decisions = Decision.objects.filter(**own).select_related("criteria")
    steps: Sequence[Step] = [
        *(Step("assessment", row.created_at, row) for row in _worth_telling(assessments)),
        *(Step("comment", row.created_at, row) for row in comments),
        *(Step("mark", row.created_at, row) for row in marks),
        *(Step("decision", row.created_at, row) for row in decisions),
        *(Step("event", row.created_at, row) for row in events),
    ]
    return sorted(steps, key=lambda step: (step.time, step.row.pk))[::-1]
