"""Comments that a teacher speaks. Who gets one, and when, is decided as for a written comment."""

from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.http import Http404
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import Comment, Job, Submission
from cies_app.models.submissions import submission_path
from cies_app.services import jobs, quotas
from cies_app.services.marking import comments
from cies_app.services.marking.stale_check import locked, require_marker
from cies_app.services.recordings.disk import full_disk_explained
from cies_app.services.recordings.pending_deletions import delete_on_commit
from cies_app.storage import private_storage
from grading.errors import RefusedRecording
from grading.media.screening import Limits, screen

LIMITS = Limits(bytes=20 * 1024**2, seconds=5 * 60)
MAX_ON_ONE_SUBMISSION = 20
CONTENT_TYPE = "audio/mp4"

Voice, Transcript = Comment.Voice, Comment.Transcript


def spoken_comment_for(user: User, submission: Submission, key: UUID) -> Comment:
    for comment in comments.comments_on(user, submission):
        if comment.key == key and comment.voice:
            return comment
    raise Http404


def refuse_if_too_large(size: int) -> None:
    if size > LIMITS.bytes:
        refusal = _("A spoken comment is at most %(limit)s.")
        raise ValidationError(refusal % {"limit": filesizeformat(LIMITS.bytes)}, code="too_large")


@full_disk_explained()
def add_spoken_comment(
    teacher: User,
    submission: Submission,
    recording: "File[Any]",
    seconds: float | None = None,
    key: UUID | None = None,
) -> Comment:
    """`recording` is a file on disk. Without `seconds`, the comment is on the whole talk.

    The same key again, as a second click or a retry sends it, gives the first comment.
    """
    require_marker(teacher, submission)
    own = Comment.objects.filter(submission=submission)
    if sent := _sent_before(teacher, submission, key):
        return sent
    refuse_if_too_large(recording.size)
    _screen(Path(recording.file.name))  # type: ignore[union-attr]
    name = private_storage.save(submission_path(submission, f"comment-{uuid4().hex}"), recording)
    try:
        return _register(teacher, submission, seconds, key, name, recording.size)
    finally:
        if not own.filter(recording=name).exists():
            private_storage.delete(name)


def _sent_before(teacher: User, submission: Submission, key: UUID | None) -> Comment | None:
    sent = Comment.objects.filter(submission=submission, key=key).first() if key else None
    if sent and not (sent.voice and sent.author_id == teacher.pk):
        raise ValidationError({"key": _("Another comment has this key.")})
    return sent


def _screen(path: Path) -> None:
    """A file that could not be screened is left to the worker."""
    try:
        is_usable = (found := screen(path, LIMITS)) is None or found.has_audio
    except RefusedRecording:
        is_usable = False
    if not is_usable:
        refusal = _("A spoken comment must be a sound recording of at most %(minutes)d minutes.")
        raise ValidationError(refusal % {"minutes": LIMITS.seconds // 60})


@transaction.atomic
def _register(
    teacher: User,
    submission: Submission,
    seconds: float | None,
    key: UUID | None,
    name: str,
    size: int,
) -> Comment:
    # The unit's lock before the submission's, as a worker takes them.
    try:
        quotas.require_room(submission.assignment, None, size)
    except ValidationError:
        refusal = _("The unit's storage is full. Write the comment, or tell an administrator.")
        raise ValidationError(refusal, code="quota") from None
    current = locked(teacher, submission)
    if sent := _sent_before(teacher, current, key):
        return sent
    if not current.original:
        raise ValidationError(_("The recording was deleted at the end of its retention period."))
    if (
        Comment.objects.filter(submission=current).exclude(voice="").count()
        >= MAX_ON_ONE_SUBMISSION
    ):
        refusal = _("A submission takes at most %(most)d spoken comments.")
        raise ValidationError(refusal % {"most": MAX_ON_ONE_SUBMISSION})
    spoken = {"voice": Voice.PREPARING, "transcript": Transcript.PENDING}
    comment = comments.create_comment(
        teacher, current, seconds, key, recording=name, recording_size=size, **spoken
    )
    jobs.enqueue(current, Job.Kind.COMMENT_COPY)
    return comment


@transaction.atomic
def keep_copy(comment: Comment, name: str, size: int) -> None:
    """The copy takes the place of what was sent, unless that has gone meanwhile."""
    changes = {"voice": Voice.READY, "recording": name, "recording_size": size}
    is_kept = _held(comment).filter(voice=Voice.PREPARING).update(**changes)
    delete_on_commit([str(comment.recording) if is_kept else name])


@transaction.atomic
def give_up_on(comment: Comment) -> None:
    changes = {"voice": Voice.UNUSABLE, "recording": "", "recording_size": 0}
    if _held(comment).filter(voice=Voice.PREPARING).update(**changes):
        delete_on_commit([str(comment.recording)])


@transaction.atomic
def keep_transcript(comment: Comment, text: str) -> None:
    """What the teacher has typed meanwhile stays."""
    waiting = _held(comment).filter(transcript=Transcript.PENDING)
    waiting.update(transcript=Transcript.AUTOMATIC, text=text[: comments.MAX_TRANSCRIPT_CHARACTERS])


def _held(comment: Comment) -> Any:
    """Under the submission's lock, which a teacher's edit or deletion takes too."""
    held = Submission.objects.select_for_update(no_key=True).filter(pk=comment.submission_id)
    list(held.values("pk"))
    return Comment.objects.filter(pk=comment.pk)
