"""A class's videos on their way in from another system. Nothing here is a hand-in yet."""

import uuid
from functools import partial
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from cies_app.models.assignments import Assignment
from cies_app.models.submissions import Submission
from cies_app.storage import PrivateFileField


class Import(models.Model):
    """One teacher's files for one assignment."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField(db_index=True)
    # Last term's videos, which are to train the model and not to be handed in.
    past = models.BooleanField(default=False)
    # The rows of their sheet of grades.
    grades = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "teacher", "past"], name="cies_one_import"
            )
        ]

    def __str__(self) -> str:
        return str(self.pk)


class StagedFile(models.Model):
    """A ZIP or a single file, as the teacher sent it."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="files")
    name = models.TextField()
    size = models.PositiveBigIntegerField()
    # The same for the same file sent again.
    fingerprint = models.CharField(max_length=64)
    received = models.PositiveBigIntegerField(default=0)
    # Whether what it holds has been entered as `ImportEntry` rows.
    listed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["batch", "fingerprint"], name="cies_staged_once")
        ]

    def __str__(self) -> str:
        return self.name


def piece_path(piece: "StagedPiece", _name: str) -> str:
    return f"{piece.staged.batch.assignment.course.unit.slug}/imports/{uuid.uuid4()}"


class StagedPiece(models.Model):
    """Each piece is a file of its own, because not every storage can append."""

    staged = models.ForeignKey(StagedFile, models.CASCADE, related_name="pieces")
    offset = models.PositiveBigIntegerField()
    content = PrivateFileField(upload_to=piece_path)

    def __str__(self) -> str:
        return f"{self.staged} from {self.offset}"


@receiver(post_delete, sender=StagedPiece)
def _delete_content(instance: StagedPiece, **_: Any) -> None:
    transaction.on_commit(partial(instance.content.delete, save=False))


class ImportEntry(models.Model):
    """One file that may become a hand-in."""

    class State(models.TextChoices):
        NEW = "new", _("New")
        UNDECIDED = "undecided", _("Needs a choice")
        MATCHED = "matched", _("Matched")
        SKIPPED = "skipped", _("Skipped")
        QUEUED = "queued", _("Waiting")
        HANDED_IN = "handed_in", _("Handed in")
        ALREADY_THERE = "already_there", _("Already there")
        REFUSED = "refused", _("Refused")

    class Note(models.TextChoices):
        """Why it has its student, or has none."""

        NAME = "name", _("By name")
        LOGIN = "login", _("By sign-in name or email")
        CHOSEN = "chosen", _("Your choice")
        SEVERAL_STUDENTS = "several_students", _("More than one student fits.")
        SEVERAL_FILES = "several_files", _("Another file fits the same student.")
        PARTIAL = "partial", _("Only part of the name fits a student.")
        NOBODY = "nobody", _("No student of this course fits.")
        DOCUMENT = "document", _("Not named as a recording")

    # From these the teacher can still choose another student, or none.
    OPEN = (State.UNDECIDED, State.MATCHED, State.SKIPPED)

    staged = models.ForeignKey(StagedFile, models.CASCADE, related_name="entries")
    # Its place in the ZIP, or none where it is the staged file itself.
    member = models.PositiveIntegerField(null=True, blank=True)
    # Text to show and to match. It is never used as a path.
    name = models.TextField()
    size = models.PositiveBigIntegerField()
    # The ZIP's own CRC-32 of it.
    checksum = models.PositiveBigIntegerField(null=True, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.NEW)
    note = models.CharField(max_length=20, choices=Note, blank=True)
    refusal = models.TextField(blank=True)
    # The keys of the students whose it may be. None until the class has been searched.
    suggestions = models.JSONField(null=True, blank=True)
    student = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"
    )
    submission = models.ForeignKey(
        Submission, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # Until then one request is handing it in, and no other starts on it.
    claimed_until = models.DateTimeField(null=True, blank=True)

    student_id: Any
    submission_id: uuid.UUID | None

    def __str__(self) -> str:
        return self.name
