"""Work for the workers. The row is the truth; a broker's message only wakes a worker."""

from collections.abc import Mapping
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cies_app.models.courses import Course
from cies_app.models.submissions import Submission


class Job(models.Model):
    class Kind(models.TextChoices):
        PREVIEW = "preview"
        ANALYSE = "analyse"
        PLAYBACK = "playback"
        RESCORE = "rescore"
        TRAIN = "train"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Stage(models.TextChoices):
        """Why a job waits, where it is not simply for its turn."""

        PREPARING_MODELS = "preparing_models", _("Preparing the models")
        MODELS_UNAVAILABLE = "models_unavailable", _("Waiting until the models can be fetched")

    class Queue(models.TextChoices):
        """Each names a Dramatiq queue and its actor. No kind of work waits behind a slower one."""

        PREVIEW = "cies_preview"
        GRADING = "cies_grading"
        PLAYBACK = "cies_playback"

    QUEUE_OF: Mapping[str, Queue] = {
        Kind.PREVIEW: Queue.PREVIEW,
        Kind.ANALYSE: Queue.GRADING,
        Kind.RESCORE: Queue.GRADING,
        Kind.TRAIN: Queue.GRADING,
        Kind.PLAYBACK: Queue.PLAYBACK,
    }

    course = models.ForeignKey(Course, models.CASCADE, related_name="jobs")
    # None for work on a whole course.
    submission = models.ForeignKey(
        Submission, models.CASCADE, null=True, blank=True, related_name="jobs"
    )
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=255, blank=True)
    lease_token = models.UUIDField(null=True, blank=True)
    lease_expires_at = models.DateTimeField(null=True, blank=True)
    not_before = models.DateTimeField(default=timezone.now)
    # From 0 to 1.
    progress = models.FloatField(default=0)
    stage = models.CharField(max_length=50, choices=Stage, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["state", "not_before"], name="cies_jobs_due")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def save(self, **kwargs: Any) -> None:
        if self.submission:
            self.course = self.submission.assignment.course
        super().save(**kwargs)
