"""What goes into a total besides the marks: the days late, and what saved comments are worth."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, Self
from uuid import UUID

from cies_app.grade_value import AppliedComment, GradeValue
from cies_app.i18n.decimals import rounded
from cies_app.models import Extension, ScoredComment, Submission
from cies_app.models.submissions import HANDED_IN
from cies_app.scheme import Scheme

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Inputs:
    """As they are now, for one hand-in."""

    days_late: int
    comments: Mapping[int, AppliedComment]

    @classmethod
    def of(cls, submission: Submission) -> Self:
        days = days_late(submission.assignment_id, [submission.student_id])
        return cls(days.get(submission.pk, 0), scored_comments(submission.assignment_id))

    def applied_to(self, value: GradeValue) -> GradeValue:
        """It is totalled if it can be. A comment that is gone keeps what it was worth."""
        known = {each.key: each for each in value.scored_comments} | dict(self.comments)
        keys = tuple(sorted(known.keys() & value.comment_keys))
        value = replace(
            value,
            comment_keys=keys,
            scored_comments=tuple(known[key] for key in keys),
            days_late=self.days_late,
            points=None,
        )
        return value.totalled() if value.can_be_totalled else value

    def applied_on(self, scheme: Scheme, given: GradeValue) -> GradeValue:
        """To an earlier mark. The rubric's sum never stands in for points that were typed."""
        moved = given.on(scheme)
        return self.applied_to(moved) if moved.typed_points == given.typed_points else moved


def scored_comments(assignment_id: UUID) -> dict[int, AppliedComment]:
    rows = ScoredComment.objects.filter(assignment=assignment_id)
    return {each.pk: AppliedComment(each.pk, each.text, rounded(each.points)) for each in rows}


def days_late(assignment_id: UUID, student_ids: Collection[Any]) -> dict[UUID, int]:
    """By hand-in. A part of a day counts as one, from the student's own due date.

    A recording that a teacher asked for is no later than the one that it replaces.
    """
    own = {"assignment": assignment_id, "student__in": student_ids}
    extended = dict(Extension.objects.filter(**own).values_list("student", "due_at"))
    hand_ins = Submission.objects.filter(HANDED_IN, **own).order_by("attempt")
    days: dict[UUID, int] = {}
    replaced: dict[Any, int] = {}
    for key, student, time, due, uploader, request, withdrawn in hand_ins.values_list(
        *("pk", "student", "handed_in_at", "assignment__due_at"),
        *("sent_by_name", "request", "withdrawn"),
    ):
        late = 0
        if due and not uploader:
            late = max(0, -((max(due, extended.get(student) or due) - time) // DAY))
        days[key] = min(late, replaced.get(student, late))
        if request and not withdrawn:
            replaced[student] = days[key]
    return days
