"""Work for the workers. The row is the truth; a broker's message only wakes a worker."""

from django.db import models
from django.utils import timezone

from cies_app.models.submissions import Submission


class Job(models.Model):
    class Kind(models.TextChoices):
        ANALYSE = "analyse"
        PLAYBACK = "playback"
        RESCORE = "rescore"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    lease_token = models.UUIDField(null=True, blank=True)
    lease_expires_at = models.DateTimeField(null=True, blank=True)
    not_before = models.DateTimeField(default=timezone.now)
    # From 0 to 1.
    progress = models.FloatField(default=0)
    stage = models.CharField(max_length=50, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["state", "not_before"], name="cies_jobs_due")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"
