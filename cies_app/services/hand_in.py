"""A recording is handed in: screened, hashed and stored before there is a receipt."""

import hashlib
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Max
from django.http import Http404
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.conf import setting
from cies_app.i18n.engine_messages import translated
from cies_app.models import Assignment, Job, Submission, Upload
from cies_app.models.submissions import submission_path
from cies_app.services import access, jobs, practice, quotas
from cies_app.services.assignments.deadlines import require_open
from cies_app.services.mail import notices
from cies_app.services.recordings.disk import full_disk_explained
from cies_app.storage import private_storage
from grading.errors import RefusedRecording
from grading.media.screening import Limits, screen

JOBS_OF_A_HAND_IN = (Job.Kind.PREVIEW, Job.Kind.ANALYSE, Job.Kind.PLAYBACK)


def recording_limits() -> Limits:
    return Limits(
        bytes=setting("MAX_UPLOAD_BYTES"),
        seconds=setting("MAX_RECORDING_SECONDS"),
        pixels=setting("MAX_RECORDING_PIXELS"),
    )


def too_large() -> str:
    cause = _("The file is larger than %(limit)s. Export it at a lower resolution and try again.")
    return cause % {"limit": filesizeformat(recording_limits().bytes)}


def refuse_if_too_large(size: int) -> None:
    if size > recording_limits().bytes:
        raise ValidationError(too_large(), code="too_large")


def plain_name(name: str) -> str:
    """Without folders, by either kind of slash, and without the NUL that databases refuse."""
    return PureWindowsPath(name.replace("\0", "")).name[-255:] or "recording"


def hand_in(
    student: User, assignment: Assignment, recording: "File[Any]", *, synthetic: bool = False
) -> Submission:
    """`recording` is a file on disk: a `TemporaryUploadedFile`, or `File(path.open("rb"))`.

    The same file sent twice, as a second click or a retry does, gives the first receipt again.
    """
    access.require(Role.STUDENT, student, assignment.course)
    return receive(student, student, assignment, recording, timezone.now(), synthetic=synthetic)


def practise(student: User, assignment: Assignment, recording: "File[Any]") -> Submission:
    """As `hand_in`, but nothing is handed in: the run is private, and gets advice."""
    access.require(Role.STUDENT, student, assignment.course)
    return receive(student, student, assignment, recording, timezone.now(), practice=True)


def hand_in_for(
    teacher: User, student: User, assignment: Assignment, recording: "File[Any]"
) -> Submission:
    """As `hand_in`, but the receipt names the teacher, and no cut-off or limit applies."""
    access.require(Role.TEACHER, teacher, assignment.course)
    access.require(Role.STUDENT, student, assignment.course)
    return receive(teacher, student, assignment, recording, timezone.now())


@full_disk_explained()
def receive(
    sender: User,
    student: User,
    assignment: Assignment,
    recording: "File[Any]",
    arrived_at: datetime,
    **fields: Any,
) -> Submission:
    """For services that have checked who may send."""
    refuse_if_too_large(recording.size)
    path = Path(recording.file.name)  # type: ignore[union-attr]
    try:
        screen(path, recording_limits())
    except RefusedRecording as refusal:
        raise ValidationError(translated(refusal.cause)) from refusal
    with path.open("rb") as content:
        sha256 = hashlib.file_digest(content, "sha256").hexdigest()
    submission = Submission(
        assignment=assignment,
        student=student,
        handed_in_at=arrived_at,
        file_name=plain_name(str(recording.name)),
        size=recording.size,
        sha256=sha256,
        **fields,
    )
    if sender != student:
        submission.sent_by, submission.sent_by_name = sender, get_adapter().name_of(sender)
    name, kept = submission_path(submission, "original"), None
    # What a crash may have left of an earlier try with this key.
    private_storage.delete(name)
    try:
        # Outside the transaction, which would hold the database for the length of the copy.
        submission.original = name = private_storage.save(name, recording)
        kept = _register(submission, is_upload="id" in fields)
    finally:
        # Asked of the database: an interruption just after the commit must not cost the file.
        if kept is not submission and not Submission.objects.filter(pk=submission.pk).exists():
            private_storage.delete(name)
    return kept


@transaction.atomic
def _register(submission: Submission, *, is_upload: bool) -> Submission:
    # Two hand-ins at once must not take the same number, nor both the last attempt.
    assignment = Assignment.objects.select_for_update(no_key=True).get(pk=submission.assignment_id)
    student = submission.student
    # The student may have been erased since it arrived, and their uploads and seats with them.
    if not is_upload:
        access.require(Role.STUDENT, student, assignment.course)
    elif not Upload.objects.filter(pk=submission.pk).exists():
        raise Http404
    earlier = Submission.objects.filter(assignment=assignment, student=student, withdrawn=False)
    latest = earlier.filter(practice=submission.practice).order_by("attempt").last()
    if latest and _is_sent_again(latest, submission):
        return latest
    if submission.practice:
        practice.require_a_run(student, assignment)
        submission.attempt = practice.next_number(student, assignment)
    else:
        if not submission.sent_by_name:
            require_open(student, assignment, submission.handed_in_at)
        submission.attempt = next_attempt(student, assignment)
    # An upload, whose key the submission takes, was given its room when it began.
    if not is_upload:
        quotas.require_room(assignment, student, submission.size)
    submission.save(force_insert=True)
    jobs.enqueue_first(submission, JOBS_OF_A_HAND_IN)
    notices.handed_in(submission)
    return submission


def next_attempt(student: User, assignment: Assignment) -> int:
    """Ask with the assignment locked."""
    earlier = Submission.objects.filter(assignment=assignment, student=student, practice=False)
    return 1 + (earlier.aggregate(last=Max("attempt"))["last"] or 0)


def _is_sent_again(latest: Submission, new: Submission) -> bool:
    return latest.sha256 == new.sha256 and latest.state not in practice.FRUITLESS
