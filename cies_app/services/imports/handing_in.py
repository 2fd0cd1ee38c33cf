"""Turning queued files into hand-ins, a few at a time, so that no request runs for long."""

import hashlib
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db.models import Q
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import Assignment, Import, ImportEntry, Submission
from cies_app.services.hand_in import hand_in_for
from cies_app.services.imports import archives, listing
from cies_app.services.imports.checking import entries_of
from cies_app.services.imports.pieces import open_staged
from cies_app.services.imports.staging import current_import
from cies_app.services.recordings.disk import DiskFull
from grading.messages import joined
from grading.stored.messages import to_text

State = ImportEntry.State

# After this long, a file whose request died with the server is taken up again.
CLAIM = timedelta(minutes=3)
BLOCK_BYTES = 1024**2

# Takes an entry, its file and the file's SHA-256. Gives the submission, and whether it is new.
Keeper = Callable[[ImportEntry, TemporaryUploadedFile, str], tuple[Submission, bool]]


def hand_in_some(teacher: User, assignment: Assignment, seconds: float) -> int:
    batch = current_import(teacher, assignment)
    return keep_some(batch, seconds, partial(_hand_in, teacher, assignment))


def keep_some(batch: Import | None, seconds: float, keep: Keeper) -> int:
    """Works on at least one file, and starts none after `seconds`. Returns how many are left."""
    queued = entries_of(batch).filter(state=State.QUEUED)
    stop_at = time.monotonic() + seconds
    free = queued.filter(Q(claimed_until=None) | Q(claimed_until__lt=timezone.now()))
    while entry := free.order_by("name", "pk").first():
        row = ImportEntry.objects.filter(pk=entry.pk)
        unchanged = row.filter(state=State.QUEUED, claimed_until=entry.claimed_until)
        if not unchanged.update(claimed_until=timezone.now() + CLAIM):
            continue
        try:
            row.update(**_outcome(entry, keep))
        finally:
            row.update(claimed_until=None)
        listing.free_if_spent(entry.staged)
        if time.monotonic() >= stop_at:
            break
    return queued.count()


def _hand_in(
    teacher: User,
    assignment: Assignment,
    entry: ImportEntry,
    recording: TemporaryUploadedFile,
    sha256: str,
) -> tuple[Submission, bool]:
    # Any attempt counts, so that an old export never displaces a newer hand-in.
    attempts = Submission.objects.filter(
        assignment=assignment, student=entry.student, practice=False
    )
    if same := attempts.filter(sha256=sha256).first():
        return same, False
    return hand_in_for(teacher, entry.student, assignment, recording), True


def _outcome(entry: ImportEntry, keep: Keeper) -> dict[str, Any]:
    try:
        # Named only once it exists, since a temporary file's path ends as its name does.
        with TemporaryUploadedFile("import", None, entry.size, None) as recording:
            sha256 = _copy(entry, recording)
            recording.name = PurePosixPath(entry.name).name
            submission, new = keep(entry, recording, sha256)
    except DiskFull:
        # Not the file's fault, so it stays queued.
        raise
    except ValidationError as error:
        return {"state": State.REFUSED, "refusal": to_text(joined(*error.messages))}
    except FileNotFoundError:
        cause = _("The site no longer has this file. Finish this import, and send it again.")
        return {"state": State.REFUSED, "refusal": cause}
    except Http404:
        return {"state": State.REFUSED, "refusal": _("This student is no longer in the course.")}
    return {"state": State.HANDED_IN if new else State.ALREADY_THERE, "submission": submission}


def _copy(entry: ImportEntry, target: TemporaryUploadedFile) -> str:
    """Returns the SHA-256 of what was copied."""
    digest = hashlib.sha256()
    with ExitStack() as stack:
        source: IO[bytes] = stack.enter_context(open_staged(entry.staged))
        if entry.member is not None:
            source = stack.enter_context(archives.open_member(source, entry.member))
        while block := source.read(BLOCK_BYTES):
            digest.update(block)
            target.write(block)
    target.size = target.tell()
    target.seek(0)
    return digest.hexdigest()
