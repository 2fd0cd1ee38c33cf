"""A student hands in a recording: screened, hashed and stored before there is a receipt."""

import hashlib
from pathlib import Path, PureWindowsPath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.conf import setting
from cies_app.models import Assignment, Job, Submission
from cies_app.services import access, jobs
from grading.errors import RefusedRecording
from grading.media.screening import Limits, screen


def recording_limits() -> Limits:
    return Limits(bytes=setting("MAX_UPLOAD_BYTES"), seconds=setting("MAX_RECORDING_SECONDS"))


def too_large() -> str:
    cause = _("The file is larger than %(limit)s. Export it at a lower resolution and try again.")
    return cause % {"limit": filesizeformat(recording_limits().bytes)}


def refuse_if_too_large(size: int) -> None:
    if size > recording_limits().bytes:
        raise ValidationError(too_large())


def hand_in(
    student: User, assignment: Assignment, recording: "File[Any]", *, synthetic: bool = False
) -> Submission:
    """`recording` is a file on disk: a `TemporaryUploadedFile`, or `File(path.open("rb"))`.

    The same file sent twice, as a second click or a retry does, gives the first receipt again.
    """
    access.require(Role.STUDENT, student, assignment.course)
    return _receive(student, assignment, recording, synthetic=synthetic)


def hand_in_for(
    teacher: User, student: User, assignment: Assignment, recording: "File[Any]"
) -> Submission:
    """As `hand_in`, by a teacher on a student's behalf."""
    access.require(Role.TEACHER, teacher, assignment.course)
    access.require(Role.STUDENT, student, assignment.course)
    return _receive(student, assignment, recording)


def _receive(
    student: User, assignment: Assignment, recording: "File[Any]", *, synthetic: bool = False
) -> Submission:
    arrived_at = timezone.now()
    refuse_if_too_large(recording.size)
    path = Path(recording.file.name)  # type: ignore[union-attr]
    try:
        screen(path, recording_limits())
    except RefusedRecording as refusal:
        raise ValidationError(refusal.cause) from refusal
    with path.open("rb") as content:
        sha256 = hashlib.file_digest(content, "sha256").hexdigest()
    submission = Submission(
        assignment=assignment,
        student=student,
        handed_in_at=arrived_at,
        # Splits at either kind of slash.
        file_name=PureWindowsPath(str(recording.name)).name[-255:],
        size=recording.size,
        sha256=sha256,
        synthetic=synthetic,
    )
    # Outside the transaction, which would hold the database for the length of the copy.
    submission.original.save("original", recording, save=False)
    kept = None
    try:
        kept = _register(submission)
    finally:
        if kept is not submission:
            submission.original.delete(save=False)
    return kept


@transaction.atomic
def _register(submission: Submission) -> Submission:
    # Two hand-ins at once must not take the same attempt's number.
    Assignment.objects.select_for_update().get(pk=submission.assignment_id)
    earlier = Submission.objects.filter(
        assignment=submission.assignment, student=submission.student
    )
    latest = earlier.order_by("attempt").last()
    if latest and latest.sha256 == submission.sha256 and latest.state != Submission.State.REFUSED:
        return latest
    submission.attempt = latest.attempt + 1 if latest else 1
    submission.save(force_insert=True)
    jobs.enqueue(submission, Job.Kind.ANALYSE)
    jobs.enqueue(submission, Job.Kind.PLAYBACK)
    return submission
