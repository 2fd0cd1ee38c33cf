"""Which timed comments a release sends. Where a marker was overruled, only those chosen."""

from collections.abc import Mapping
from uuid import UUID

from cies_app.adapter import User
from cies_app.models import Comment, Decision, Submission
from cies_app.services.marking.marks import marks_on

# By each comment's key, whether the student is to get it. One that is left out stays as it is.
Chosen = Mapping[UUID, bool]


def need_choosing(submission: Submission, decision: Decision | None) -> bool:
    """Whether the grade is, or will be, other than the one that its markers agreed on."""
    marks = marks_on(submission)
    agreed = decision is not None and decision.settled == Decision.Settled.AGREED
    return bool(marks.standing) and not marks.sealed and not agreed


def is_approved_as_written(teacher: User, submission: Submission) -> bool:
    """The moderator's words are. Until there is one, any teacher but the two markers may be."""
    marks, decision = marks_on(submission), submission.decision
    if decision and decision.settled != Decision.Settled.AGREED:
        return decision.teacher_id == teacher.pk
    return len(marks.standing) > 1 and marks.by(teacher) is None


def choose(submission: Submission, chosen: Chosen) -> None:
    """Under the submission's lock. A comment that is gone or released is passed over."""
    comments = Comment.objects.filter(submission=submission, released=False)
    for comment in comments if chosen else ():
        if chosen.get(comment.key, comment.approved) != comment.approved:
            comment.approved = not comment.approved
            comment.save(update_fields=["approved"])


def release(submission: Submission, decision: Decision) -> int:
    comments = Comment.objects.filter(submission=submission, released=False)
    if need_choosing(submission, decision):
        comments = comments.filter(approved=True)
    return comments.update(released=True)
