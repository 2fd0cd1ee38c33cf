"""Comments on moments of a recording. The student reads them once they are released."""

from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Comment, MarkingEvent, Submission
from cies_app.services import access, audit
from cies_app.services.marking import history
from cies_app.services.marking.comment_release import is_approved_as_written
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import locked
from cies_app.services.shared.text import checked_text

MAX_CHARACTERS = 2000
MAX_ON_ONE_SUBMISSION = 200
# Until the analysis knows the recording's length.
LATEST_SECOND = 86_400
# A browser's idea of the length differs a little from the decoder's.
OVERRUN_SECONDS = 2


def comments_on(user: User, submission: Submission) -> list[Comment]:
    access.require_sight(user, submission)
    comments = Comment.objects.filter(submission=submission)
    if not access.teaches(user, submission.assignment.course):
        return list(comments.filter(released=True))
    return list(comments.filter(author=user) if marks_on(submission).sealed else comments)


@transaction.atomic
def add_comment(
    teacher: User, submission: Submission, seconds: float, text: str, key: UUID | None = None
) -> Comment:
    """With the key of one of the teacher's own comments, this edits that one."""
    current, comments = locked(teacher, submission), Comment.objects.filter(submission=submission)
    if key and comments.filter(key=key).exists():
        return edit_comment(teacher, submission, key, seconds, text)
    if comments.count() >= MAX_ON_ONE_SUBMISSION:
        refusal = _("A submission takes at most %(most)d comments.")
        raise ValidationError(refusal % {"most": MAX_ON_ONE_SUBMISSION})
    return Comment.objects.create(
        submission=submission,
        key=key or uuid4(),
        author=teacher,
        author_name=get_adapter().name_of(teacher),
        seconds=_within(current, seconds),
        text=checked_comment(text),
        approved=is_approved_as_written(teacher, current),
    )


@transaction.atomic
def edit_comment(
    teacher: User, submission: Submission, key: UUID, seconds: float, text: str
) -> Comment:
    """A released comment stays released. The history keeps its former text."""
    current = locked(teacher, submission)
    comment = get_object_or_404(Comment, submission=submission, key=key, author=teacher)
    seconds, text = _within(current, seconds), checked_comment(text)
    if text != comment.text:
        _note(teacher, comment, MarkingEvent.Kind.COMMENT_EDITED)
        # What the moderator chose was the former text.
        comment.approved &= is_approved_as_written(teacher, current)
    comment.seconds, comment.text = seconds, text
    comment.save()
    return comment


@transaction.atomic
def delete_comment(teacher: User, submission: Submission, key: UUID) -> None:
    """One that is gone already is no error."""
    locked(teacher, submission)
    for comment in Comment.objects.filter(submission=submission, key=key, author=teacher):
        _note(teacher, comment, MarkingEvent.Kind.COMMENT_DELETED)
        comment.delete()


def checked_comment(text: str) -> str:
    if text := checked_text("text", text, MAX_CHARACTERS):
        return text
    raise ValidationError({"text": _("Write a comment first.")})


def _within(submission: Submission, seconds: float) -> float:
    assessment = submission.assessment
    length = assessment.findings.media.seconds if assessment else LATEST_SECOND
    if not 0 <= seconds <= length + OVERRUN_SECONDS:
        raise ValidationError({"seconds": _("This time is outside the recording.")})
    return min(seconds, length)


def _note(teacher: User, comment: Comment, kind: str) -> None:
    history.event(teacher, comment.submission, kind, comment.text).save()
    if comment.released:
        audit.record(teacher, "changed_released_comment", comment.submission)
