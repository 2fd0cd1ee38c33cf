"""An upload's life: begun, sent in pieces, arrived, and settled with a receipt or a refusal."""

import logging
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.conf import setting
from cies_app.i18n.engine_messages import translated
from cies_app.models import Assignment, Submission, Upload
from cies_app.models.uploads import delete_files, next_expiry, upload_folder
from cies_app.services import access, hand_in, quotas
from cies_app.services.assignments.deadlines import require_open
from cies_app.services.imports import staging
from cies_app.services.practice import require_a_run
from cies_app.services.recordings.disk import DiskFull, full_disk_explained
from cies_app.services.recordings.upload_bytes import (
    BytesLost,
    Piece,
    append,
    conflict,
    locked,
    opened,
)
from cies_app.services.shared import arrival, rate_limits
from cies_app.signals import housekeeping
from cies_app.storage import PrivateFolder, Unchanging
from grading.stored.messages import to_text

logger = logging.getLogger(__name__)

UNSETTLED = Q(submission=None, refusal="")
# These are hand-ins already, so they never expire.
AWAITS_RECEIPT = UNSETTLED & Q(arrived_at__isnull=False)
MOVING_FIELDS = ("offset", "expires_at", "arrived_at", "submission", "refusal")


@access.asked_once()
def _uploads_of(sender: User) -> QuerySet[Upload]:
    return Upload.objects.filter(
        Q(expires_at__gt=timezone.now()) | AWAITS_RECEIPT,
        Q(student=sender) | Q(assignment__course__key__in=access.keys_taught_by(sender)),
        sender=sender,
        assignment__course__key__in=access.seats(sender),
    )


def upload_for(sender: User, upload_id: UUID) -> Upload:
    uploads = _uploads_of(sender).select_related("assignment__course", "sender", "student")
    return get_object_or_404(uploads, pk=upload_id)


def open_uploads(sender: User, assignment: Assignment) -> QuerySet[Upload]:
    return _uploads_of(sender).filter(UNSETTLED, assignment=assignment).order_by("expires_at")


def arrived_without_receipt(sender: User, assignment: Assignment) -> QuerySet[Upload]:
    """Those that await one, and the latest if it was refused: nobody may have heard the answer."""
    later = Upload.objects.filter(
        assignment=assignment,
        student=OuterRef("student"),
        practice=OuterRef("practice"),
        arrived_at__gt=OuterRef("arrived_at"),
    )
    arrived = _uploads_of(sender).filter(assignment=assignment, arrived_at__isnull=False)
    return arrived.filter(Q(refusal="") | ~Exists(later), submission=None).order_by("arrived_at")


def _new(
    sender: User, student: User, assignment: Assignment, name: str, length: int, practice: bool
) -> Upload:
    access.require(Role.STUDENT, student, assignment.course)
    if sender != student:
        access.require(Role.TEACHER, sender, assignment.course)
        if practice:
            raise Http404
    hand_in.refuse_if_too_large(length)
    if not length:
        raise ValidationError(_("This file is empty. Check that it plays, then choose it again."))
    rate_limits.spend("upload", sender.pk)
    return Upload(
        assignment=assignment,
        sender=sender,
        student=student,
        practice=practice,
        file_name=hand_in.plain_name(name),
        length=length,
    )


def _require_open(upload: Upload) -> None:
    if upload.practice:
        require_a_run(upload.student, upload.assignment)
    elif upload.sender_id == upload.student_id:
        require_open(upload.student, upload.assignment, arrival.now())


def _store(upload: Upload, content: "File[Any]") -> None:
    try:
        PrivateFolder(upload_folder()).save(upload.path.name, content)
        with transaction.atomic():
            # Asked again under the lock that erasure takes, as the student may be gone by now.
            Assignment.objects.select_for_update(no_key=True).get(pk=upload.assignment.pk)
            access.require(Role.STUDENT, upload.student, upload.assignment.course)
            quotas.require_room(upload.assignment, upload.student, upload.length)
            upload.save(force_insert=True)
    except Exception:
        delete_files(upload)
        raise


@full_disk_explained()
def begin(
    sender: User,
    student: User,
    assignment: Assignment,
    length: int,
    described: Mapping[str, str],
    metadata: str = "",
    *,
    practice: bool = False,
) -> Upload:
    """With the `fingerprint` of an open upload in `described`, that upload is returned."""
    upload = _new(sender, student, assignment, described.get("filename", ""), length, practice)
    upload.fingerprint, upload.metadata = described.get("fingerprint", "")[:128], metadata
    discard_expired()
    with transaction.atomic():
        # So that requests at once cannot all pass the cap.
        Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
        others = open_uploads(sender, assignment)
        same = others.filter(
            student=student, practice=practice, length=length, fingerprint=upload.fingerprint
        )
        if upload.fingerprint and (begun := same.first()):
            return begun
        _require_open(upload)
        if others.filter(practice=practice).count() >= setting("MAX_OPEN_UPLOADS"):
            raise ValidationError(
                _("You have too many unfinished uploads. Reload this page and discard one."),
                code="too_many",
            )
        upload_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        if shutil.disk_usage(upload_folder()).free < length:
            logger.error("An upload of %d bytes was refused for lack of room.", length)
            raise DiskFull
        _store(upload, ContentFile(b""))
    return upload


def send(upload: Upload, piece: Piece) -> None:
    """After the last byte it settles the upload. An empty piece at the end asks for that again."""
    try:
        if upload.arrived_at is None:
            # The upload stays, so that it can go on after an extension.
            _require_open(upload)
            _append(upload, piece)
        elif (piece.offset, piece.size) != (upload.length, 0):
            raise conflict()
        _reload(upload)
        if upload.arrived_at:
            settle(upload)
    except BytesLost:
        if Upload.objects.filter(UNSETTLED, pk=upload.pk).delete()[0]:
            logger.warning("An upload has lost its bytes, and must start again.")
            raise Http404 from None
        # A rival request has finished it.
        raise conflict() from None


def _append(upload: Upload, piece: Piece) -> None:
    try:
        with full_disk_explained():
            append(upload, piece)
    except DiskFull:
        # The file first: the database needs its room.
        delete_files(upload)
        Upload.objects.filter(pk=upload.pk).delete()
        raise


def _reload(upload: Upload) -> None:
    try:
        upload.refresh_from_db(fields=MOVING_FIELDS)
    except Upload.DoesNotExist:
        raise Http404 from None


def send_whole(
    sender: User,
    student: User,
    assignment: Assignment,
    recording: "File[Any]",
    *,
    practice: bool = False,
) -> Submission:
    """A plain form's file. It becomes an upload, so that a crash after its last byte is as safe."""
    arrived_at = arrival.now()
    upload = _new(sender, student, assignment, str(recording.name), recording.size, practice)
    upload.offset, upload.arrived_at = upload.length, arrived_at
    with full_disk_explained():
        _store(upload, recording)
    return settle(upload)


def settle(upload: Upload) -> Submission:
    """The receipt of an upload that has arrived, or its refusal. Safe to repeat at any point."""
    with suppress(BytesLost), opened(upload) as file, locked(upload):
        _reload(upload)
        if not upload.is_settled:
            _conclude(upload, Unchanging(file, upload.file_name))
    _reload(upload)
    if upload.is_settled:
        # Only now, since Windows deletes no open file.
        transaction.on_commit(partial(delete_files, upload))
    if upload.refusal:
        raise ValidationError(translated(upload.refusal))
    if upload.submission is None:
        raise BytesLost
    return upload.submission


def _conclude(upload: Upload, recording: "File[Any]") -> None:
    assert upload.arrived_at
    outcome: dict[str, Any]
    try:
        # The submission takes the upload's key, so that a second try finds what the first did.
        kept = Submission.objects.filter(pk=upload.pk).first() or hand_in.receive(
            *(upload.sender, upload.student, upload.assignment, recording, upload.arrived_at),
            id=upload.pk,
            practice=upload.practice,
        )
        outcome = {"submission": kept}
    except DiskFull as full:
        raise DiskFull(
            _(
                "Your file has arrived, but the site's disk is full, so there is no receipt yet. "
                "Keep the file and tell your teacher. The receipt follows once there is room."
            )
        ) from full
    except ValidationError as refusal:
        outcome = {"refusal": to_text(refusal.messages[0])}
    Upload.objects.filter(pk=upload.pk).update(**outcome, expires_at=next_expiry())


def cancel(upload: Upload) -> None:
    """A hand-in is never taken back: of a settled upload, only the record of the transfer goes."""
    if not Upload.objects.filter(~AWAITS_RECEIPT, pk=upload.pk).delete()[0]:
        raise ValidationError(_("This file has arrived and is being handed in."), code="conflict")


def discard_expired() -> None:
    """Also files without a row, which a crash or a sweep on another machine leaves."""
    now = timezone.now()
    expired = Upload.objects.filter(~AWAITS_RECEIPT, expires_at__lte=now)
    # Asked first, since even a deletion of no row takes SQLite's one write lock.
    if expired.exists():
        expired.delete()
    oldest = now.timestamp() - setting("UPLOAD_HOURS") * 3600
    for path in upload_folder().glob("[0-9a-f]" * 32 + "*"):
        with suppress(FileNotFoundError, PermissionError):
            row = Upload.objects.filter(pk=path.name[:32])
            if path.stat().st_mtime < oldest and not row.exists():
                path.unlink()


@receiver(housekeeping)
def sweep(**_: Any) -> None:
    """Give a receipt to what a crash or a full disk left without one, and clear out the rest."""
    discard_expired()
    staging.delete_expired()
    for upload in Upload.objects.filter(AWAITS_RECEIPT).order_by("arrived_at"):
        # Its bytes are on another machine, which sweeps too.
        if not upload.path.exists():
            continue
        try:
            settle(upload)
        except (ValidationError, Http404):
            continue
        except Exception:
            logger.exception("Upload %s has arrived, but has no receipt yet.", upload.pk)
