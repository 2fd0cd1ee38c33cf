"""Comments on moments of a recording. The student reads them once they are released."""

from typing import Any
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
MAX_TRANSCRIPT_CHARACTERS = 10_000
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
    teacher: User, submission: Submission, seconds: float | None, text: str, key: UUID | None = None
) -> Comment:
    """With the key of one of the teacher's own comments, this edits that one."""
    current = locked(teacher, submission)
    if key and Comment.objects.filter(submission=submission, key=key).exists():
        return edit_comment(teacher, submission, key, seconds, text)
    return create_comment(teacher, current, _given(seconds), key, text=checked_comment(text))


def create_comment(
    teacher: User, current: Submission, seconds: float | None, key: UUID | None, **fields: Any
) -> Comment:
    """`current` is the locked row."""
    if Comment.objects.filter(submission=current).count() >= MAX_ON_ONE_SUBMISSION:
        refusal = _("A submission takes at most %(most)d comments.")
        raise ValidationError(refusal % {"most": MAX_ON_ONE_SUBMISSION})
    return Comment.objects.create(
        submission=current,
        key=key or uuid4(),
        author=teacher,
        author_name=get_adapter().name_of(teacher),
        seconds=_within(current, seconds),
        approved=is_approved_as_written(teacher, current),
        **fields,
    )


@transaction.atomic
def edit_comment(
    teacher: User, submission: Submission, key: UUID, seconds: float | None, text: str
) -> Comment:
    """A released comment stays released. The history keeps its former text."""
    current = locked(teacher, submission)
    comment = get_object_or_404(Comment, submission=submission, key=key, author=teacher)
    if comment.voice:
        # The page may be from before the transcript came, so an empty text leaves it as it is.
        text = checked_text("text", text, MAX_TRANSCRIPT_CHARACTERS) or comment.text
    else:
        seconds, text = _given(seconds), checked_comment(text)
    seconds = _within(current, seconds)
    if text != comment.text:
        comment.transcript = Comment.Transcript.CORRECTED if comment.voice else ""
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


def _given(seconds: float | None) -> float:
    if seconds is None:
        raise ValidationError({"seconds": _("Give the time as minutes and seconds, such as 1:05.")})
    return seconds


def _within(submission: Submission, seconds: float | None) -> float | None:
    if seconds is None:
        return None
    assessment = submission.assessment
    length = assessment.findings.media.seconds if assessment else LATEST_SECOND
    if not 0 <= seconds <= length + OVERRUN_SECONDS:
        raise ValidationError({"seconds": _("This time is outside the recording.")})
    return min(seconds, length)


def _note(teacher: User, comment: Comment, kind: str) -> None:
    history.event(teacher, comment.submission, kind, comment.text).save()
    if comment.released:
        audit.record(teacher, "changed_released_comment", comment.submission)
