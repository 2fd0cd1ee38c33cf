"""A recording on its way in. Its bytes lie in a local folder until it has a receipt."""

import tempfile
import uuid
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from cies_app.conf import setting
from cies_app.models.assignments import Assignment
from cies_app.models.submissions import Submission


def upload_folder() -> Path:
    if folder := setting("UPLOAD_ROOT"):
        return Path(folder)
    if folder := setting("PRIVATE_ROOT"):
        # No unit's slug starts with a dot.
        return Path(folder) / ".uploads"
    return Path(settings.FILE_UPLOAD_TEMP_DIR or tempfile.gettempdir()) / "cies-uploads"


def next_expiry() -> datetime:
    return timezone.now() + timedelta(hours=setting("UPLOAD_HOURS"))


class Upload(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    # The student, or a teacher on their behalf. Nobody else can reach the upload.
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Fixed when the upload begins, so that it cannot end as the other kind.
    practice = models.BooleanField(default=False)
    file_name = models.CharField(max_length=255)
    # The client's name for the content, by which it finds the upload again.
    fingerprint = models.CharField(max_length=128, blank=True)
    # The Upload-Metadata header, which tus repeats as it was given.
    metadata = models.TextField(blank=True)

    length = models.PositiveBigIntegerField()
    # The bytes before this one are on the disk for good.
    offset = models.PositiveBigIntegerField(default=0)
    # The one request that may write.
    writer = models.UUIDField(null=True, blank=True)
    expires_at = models.DateTimeField(default=next_expiry, db_index=True)

    arrived_at = models.DateTimeField(null=True, blank=True)
    # The outcome is kept until expiry, for a client that missed the answer.
    submission = models.ForeignKey(
        Submission, models.CASCADE, null=True, blank=True, related_name="+"
    )
    refusal = models.TextField(blank=True)

    sender_id: Any
    student_id: Any
    submission_id: uuid.UUID | None

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def path(self) -> Path:
        return upload_folder() / self.pk.hex

    @property
    def lock_path(self) -> Path:
        """A file of its own, since on Windows nobody else can read a locked file."""
        return self.path.with_suffix(".lock")

    @property
    def share(self) -> float:
        return self.offset / self.length

    @property
    def is_settled(self) -> bool:
        return bool(self.submission_id or self.refusal)


def delete_files(upload: Upload) -> None:
    for path in (upload.path, upload.lock_path):
        # Windows deletes no file that another request has open, and leaves it to a later sweep.
        with suppress(FileNotFoundError, PermissionError):
            path.unlink()


@receiver(post_delete, sender=Upload)
def _delete_files(instance: Upload, **_: Any) -> None:
    # A copy, since Django takes the key from a deleted row.
    transaction.on_commit(partial(delete_files, Upload(pk=instance.pk)))
