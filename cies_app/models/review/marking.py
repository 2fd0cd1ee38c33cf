"""What markers write and do on their way to a decision."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.models.append_only import AppendOnly
from cies_app.models.assessments import Grading
from cies_app.models.assignments import Assignment, points_field
from cies_app.models.submissions import Submission
from cies_app.storage import PrivateFileField


class Mark(Grading):
    """One marker's own grade under double marking. Their latest stands."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="marks")


class Comment(models.Model):
    """A remark on one moment of a recording. A spoken one may be on the whole of it."""

    class Voice(models.TextChoices):
        PREPARING = "preparing", _("This spoken comment is being prepared for playing.")
        READY = "ready", _("Spoken comment")
        UNUSABLE = "unusable", _("This spoken comment could not be used.")
        DELETED = "deleted", _("The spoken comment was deleted at the end of its retention period.")

    class Transcript(models.TextChoices):
        PENDING = "pending", _("The transcript is being written.")
        AUTOMATIC = "automatic", _("Automatic transcript, which may have mistakes")
        CORRECTED = "corrected", _("Transcript, corrected by the teacher")

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="comments")
    submission_id: uuid.UUID
    # Chosen by the sender, so that a comment that is sent twice is kept once.
    key = models.UUIDField(default=uuid.uuid4)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    author_id: Any
    author_name = models.CharField(max_length=400)
    seconds = models.FloatField(null=True, blank=True)
    # Of a spoken comment, its transcript.
    text = models.TextField()
    # Both are empty for a written comment.
    voice = models.CharField(max_length=20, choices=Voice, blank=True)
    transcript = models.CharField(max_length=20, choices=Transcript, blank=True)
    # As it was sent, and served to nobody, until a worker puts the playback copy in its place.
    recording = PrivateFileField(blank=True)
    recording_size = models.PositiveIntegerField(default=0)
    # Whether the student can read it. A release sets this.
    released = models.BooleanField(default=False)
    # Where a marker may have been overruled, a release sends only these.
    approved = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = [models.F("seconds").asc(nulls_first=True), "pk"]
        constraints = [
            models.UniqueConstraint(fields=["submission", "key"], name="cies_one_comment")
        ]
        # Quotas add the sizes up without reading the written comments.
        indexes = [
            models.Index(
                fields=["submission", "recording_size"],
                condition=models.Q(recording_size__gt=0),
                name="cies_spoken_comments",
            )
        ]

    def __str__(self) -> str:
        return f"Comment {self.pk}"

    @property
    def is_under_way(self) -> bool:
        untranscribed = (self.voice, self.transcript) == (self.Voice.READY, self.Transcript.PENDING)
        return self.voice == self.Voice.PREPARING or untranscribed


class SavedComment(models.Model):
    """A sentence in one teacher's own comment bank."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Saved comment {self.pk}"


class ScoredComment(models.Model):
    """A saved comment with a deduction or a bonus. An assignment's markers share them."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    text = models.TextField()
    points = points_field()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Scored comment {self.pk}"


class MarkingEvent(AppendOnly):
    """A step in a submission's history that leaves no row of its own."""

    class Kind(models.TextChoices):
        ASSIGNED = "assigned", _("Markers assigned")
        UNASSIGNED = "unassigned", _("Markers removed")
        RELEASED = "released", _("Released")
        COMMENTS_RELEASED = "comments_released", _("New comments released")
        COMMENT_EDITED = "comment_edited", _("Comment edited")
        COMMENT_DELETED = "comment_deleted", _("Comment deleted")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        RESTORED = "restored", _("Put back")
        MOVED = "moved", _("Moved here from another student")
        CHOSEN = "chosen", _("Chosen as the attempt that counts")
        UNCHOSEN = "unchosen", _("No longer chosen as the attempt that counts")
        REQUESTED = "requested", _("New recording asked for")
        REQUEST_CANCELLED = "request_cancelled", _("Request for a new recording cancelled")

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="marking_events")
    kind = models.CharField(max_length=20, choices=Kind)
    teacher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    teacher_id: Any
    teacher_name = models.CharField(max_length=400)
    # The markers' names, a comment's former text, or the request for a new recording.
    detail = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.kind} ({self.pk})"


class Visit(models.Model):
    """When a teacher last had a submission open, and when that was last put in the audit log."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    submission_id: uuid.UUID
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    open_until = models.DateTimeField(null=True, blank=True, db_index=True)
    desk_logged_at = models.DateTimeField(null=True, blank=True)
    file_logged_at = models.DateTimeField(null=True, blank=True)
    video_logged_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "teacher"], name="cies_one_visit")
        ]

    def __str__(self) -> str:
        return f"Visit {self.pk}"
