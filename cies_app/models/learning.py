"""The trained models that grade for a unit's courses, and what is kept of their learning."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cies_app.models.units import TeachingUnit
from cies_app.storage import PrivateFileField


def model_path(model: "CourseModel", _name: str) -> str:
    return f"{model.unit.slug}/models/{model.pk}/model.safetensors"


class CourseModel(models.Model):
    """A trained network, as `cies train` writes it."""

    class State(models.TextChoices):
        CURRENT = "current", _("Up to date")
        # The engine has changed, and gives it only some of its inputs.
        OUTDATED = "outdated", _("Out of date")
        UNUSABLE = "unusable", _("Could not be used")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    unit = models.ForeignKey(TeachingUnit, models.PROTECT, related_name="course_models")
    # The course whose version it is. A course that shares it may outlast that one.
    home = models.ForeignKey(
        "Course", models.SET_NULL, null=True, blank=True, related_name="model_versions"
    )
    # From the teachers' grades, by a worker. Otherwise it was uploaded.
    learnt = models.BooleanField(default=False)
    # Its file is a `MarksModel`, which gives no verdict, so it is no version to choose.
    marks_only = models.BooleanField(default=False)
    file = PrivateFileField(upload_to=model_path)
    version = models.CharField(max_length=100)
    figures = models.JSONField(default=dict)
    synthetic = models.BooleanField(default=False)
    # As a worker last found it.
    state = models.CharField(max_length=20, choices=State, default=State.CURRENT)
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    added_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.version


class TrainingRun(models.Model):
    """One try at a better model."""

    class Outcome(models.TextChoices):
        RUNNING = "running", _("Training")
        TOOK_OVER = "took_over", _("Took over")
        OFFERED = "offered", _("Better, and left for a teacher to choose")
        NOT_BETTER = "not_better", _("Not clearly better")
        MARKS_ONLY = "marks_only", _("Tested on marks and levels only")
        TOO_FEW = "too_few", _("Too few usable recordings")
        ABANDONED = "abandoned", _("Dropped, as some of its grades were withdrawn")
        FAILED = "failed", _("Failed")

    # Each of these had a chance to win by luck, so later tries must clear a higher bar.
    TESTED = (Outcome.TOOK_OVER, Outcome.OFFERED, Outcome.NOT_BETTER)

    course = models.ForeignKey("Course", models.CASCADE, related_name="training_runs")
    job = models.ForeignKey("Job", models.SET_NULL, null=True, blank=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.RUNNING)
    labels = models.PositiveIntegerField()
    # The version that it had to beat; empty for criteria.
    rival_version = models.CharField(max_length=100, blank=True)
    # Made before the model had to be replaced, so it neither delays a try nor raises the bar.
    superseded = models.BooleanField(default=False)
    figures = models.JSONField(default=dict, blank=True)
    # By the key of each submission that it learnt from: its verdict while that student was held
    # out. A challenger is compared with these, since a model knows its own lessons by heart.
    held_out = models.JSONField(default=dict, blank=True)
    model = models.ForeignKey(CourseModel, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"{self.outcome} ({self.pk})"


class ModelReport(models.Model):
    """The figures of a course's model page. A worker computes them, so that the page is instant."""

    course = models.OneToOneField("Course", models.CASCADE, related_name="model_report")
    stale = models.BooleanField(default=True, db_index=True)
    computed_at = models.DateTimeField(null=True, blank=True)
    figures = models.JSONField(default=dict, blank=True)
    # How far the pool's labels are from the next try. Kept by the model's home course.
    supply = models.JSONField(default=dict, blank=True)

    course_id: uuid.UUID

    def __str__(self) -> str:
        return f"Report {self.pk}"


class PastVideo(models.Model):
    """The grade of a video from before CIES, whose student has no account.

    The video is a submission without a student. So it is analysed, stored and expired like any
    other, and no queue, gradebook or student ever meets it.
    """

    submission = models.OneToOneField("Submission", models.CASCADE, related_name="past_video")
    # As the sheet named them, in one letter case.
    student_name = models.CharField(max_length=200)
    qualified = models.BooleanField()
    # By the key of each scale and rubric row: the level given, and how many there are.
    levels = models.JSONField(default=dict, blank=True)
    level_name = models.CharField(max_length=200, blank=True)
    graded_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Past video {self.pk}"


class GroupMember(models.Model):
    """Which group the school puts a student in. It is read only to compare groups."""

    course = models.ForeignKey("Course", models.CASCADE, related_name="+")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    group = models.CharField(max_length=100)

    student_id: Any

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "student"], name="cies_one_group")]

    def __str__(self) -> str:
        return f"Group member {self.pk}"
