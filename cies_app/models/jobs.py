"""Work for the workers. The row is the truth; a broker's message only wakes a worker."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from uuid import UUID

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cies_app.models.courses import Course
from cies_app.models.submissions import Submission
from cies_app.storage import PrivateFileField


class Job(models.Model):
    class Kind(models.TextChoices):
        PREVIEW = "preview", _("Quick check")
        ANALYSE = "analyse", _("Analysis")
        PLAYBACK = "playback", _("Playback copy")
        RESCORE = "rescore", _("New score")
        TRAIN = "train", _("Training")
        # Of features that are lost, or that an earlier version of the engine made.
        REBUILD = "rebuild", _("Repeated analysis")
        # The parts of a long recording's analysis.
        PICTURE_BLOCK = "picture_block", _("Picture block")
        SOUND_BLOCK = "sound_block", _("Sound block")
        GATHER = "gather", _("Gathering of blocks")
        LEARN = "learn", _("Learning from ticks")
        READ_TICKS = "read_ticks", _("Reading of ticked passages")
        TOPIC = "topic", _("Comparison with a new title")
        COMMENT_COPY = "comment_copy", _("Playback copy of a spoken comment")
        TRANSCRIBE = "transcribe", _("Transcript of a spoken comment")

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Stage(models.TextChoices):
        """Why a job waits, where it is not simply for its turn."""

        PREPARING_MODELS = "preparing_models", _("Preparing the models")
        MODELS_UNAVAILABLE = "models_unavailable", _("Waiting until the models can be fetched")
        DISK_FULL = "disk_full", _("Waiting for room on the site's disk")

    class Queue(models.TextChoices):
        """Each names a Dramatiq queue and its actor. No kind of work waits behind a slower one."""

        PREVIEW = "cies_preview", _("Quick checks")
        GRADING = "cies_grading", _("Grading")
        # Apart from the picture's, so that one machine works on both at once.
        SOUND = "cies_sound", _("Sound blocks")
        PLAYBACK = "cies_playback", _("Playback copies")

    UNFINISHED = (State.WAITING, State.RUNNING)
    QUEUE_OF: Mapping[str, Queue] = {
        Kind.PREVIEW: Queue.PREVIEW,
        Kind.LEARN: Queue.PREVIEW,
        Kind.COMMENT_COPY: Queue.PREVIEW,
        Kind.READ_TICKS: Queue.GRADING,
        Kind.TOPIC: Queue.GRADING,
        Kind.TRANSCRIBE: Queue.GRADING,
        Kind.ANALYSE: Queue.GRADING,
        Kind.RESCORE: Queue.GRADING,
        Kind.TRAIN: Queue.GRADING,
        Kind.REBUILD: Queue.GRADING,
        Kind.PICTURE_BLOCK: Queue.GRADING,
        Kind.GATHER: Queue.GRADING,
        Kind.SOUND_BLOCK: Queue.SOUND,
        Kind.PLAYBACK: Queue.PLAYBACK,
    }

    course = models.ForeignKey(Course, models.CASCADE, related_name="jobs")
    # None for work on a whole course.
    submission = models.ForeignKey(
        Submission, models.CASCADE, null=True, blank=True, related_name="jobs"
    )
    kind = models.CharField(max_length=20, choices=Kind)
    # The key of the point that is to be learnt.
    point = models.CharField(max_length=40, blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=255, blank=True)
    lease_token = models.UUIDField(null=True, blank=True)
    lease_expires_at = models.DateTimeField(null=True, blank=True)
    # Its place in its course's line and, after a fault, the time of its next attempt.
    not_before = models.DateTimeField(default=timezone.now)
    # From 0 to 1.
    progress = models.FloatField(default=0)
    stage = models.CharField(max_length=50, choices=Stage, blank=True)
    error = models.TextField(blank=True)
    # It failed by the site's fault rather than the file's, so another try may help.
    set_aside = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    # An analysis in blocks is running, with no lease, until its parts end it. Its plan is JSON.
    plan = models.TextField(blank=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")
    # A block's place in the plan, its share of the whole, and what was found in it.
    block = models.PositiveIntegerField(null=True, blank=True)
    weight = models.FloatField(default=0)
    result = PrivateFileField(blank=True)

    course_id: UUID
    parent_id: int | None
    submission_id: UUID | None
    get_stage_display: Callable[[], str]

    class Meta:
        indexes = [
            models.Index(fields=["state", "not_before"], name="cies_jobs_due"),
            models.Index(fields=["kind", "finished_at"], name="cies_jobs_finished"),
            # Or SQLite looks for one submission's job among all jobs of that kind.
            models.Index(fields=["submission", "kind"], name="cies_jobs_of_work"),
            models.Index(fields=["id"], condition=models.Q(set_aside=True), name="cies_jobs_aside"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def save(self, **kwargs: Any) -> None:
        if self.submission:
            self.course = self.submission.assignment.course
        super().save(**kwargs)


@receiver(post_delete, sender=Job)
def _delete_result(instance: Job, **_: Any) -> None:
    if instance.result:
        transaction.on_commit(partial(instance.result.delete, save=False), robust=True)
