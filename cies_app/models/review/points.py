"""What CIES found of each point in each recording, and what teachers said of it."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.models.assignments import Assignment
from cies_app.models.submissions import Submission
from grading import findings
from grading.assessment import PointResult
from grading.runtime.serialization import from_plain

MAX_KEY_CHARACTERS = 40


class PointStatus(models.TextChoices):
    COVERED = "covered", _("Made")
    CONTRADICTED = "contradicted", _("Contradicted")
    MISSING = "missing", _("Not made")
    UNSURE = "unsure", _("Unsure")


class OnPoint(models.Model):
    # The submission's, so that one index finds a whole class's rows on a point.
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+", db_index=False)
    assignment_id: uuid.UUID
    # Of a point or a misconception in the assignment's criteria.
    key = models.CharField(max_length=MAX_KEY_CHARACTERS)
    status = models.CharField(max_length=20, choices=PointStatus)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.pk}"


class PointFinding(OnPoint):
    """What CIES says, with what the class's ticks have taught it, and without this one's tick."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="point_findings")
    submission_id: uuid.UUID
    probability = models.FloatField(null=True, blank=True)
    start = models.FloatField(null=True, blank=True)
    end = models.FloatField(null=True, blank=True)
    quote = models.TextField(blank=True)
    on_slide = models.BooleanField(default=False)
    # The judge's own word, with each passage that it read. Read it through `finding`.
    untaught = models.JSONField()
    # Stands for the judge and the transcript. With the same wording too, nothing is judged again.
    source = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "key"], name="cies_one_finding")
        ]
        indexes = [
            models.Index(fields=["assignment", "key"], name="cies_findings_on_point"),
            models.Index(fields=["assignment", "key", "status"], name="cies_findings_by_status"),
        ]

    @property
    def finding(self) -> findings.Finding:
        return from_plain(self.untaught, findings.Finding)

    @property
    def result(self) -> PointResult:
        passage = self.start, self.end, self.quote or None, self.on_slide
        status: Any = self.status
        return PointResult(self.untaught["point"], status, self.probability, *passage, self.key)


class Tick(OnPoint):
    """One teacher's word on one point of one hand-in. Their second replaces their first."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="ticks")
    submission_id: uuid.UUID
    teacher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    teacher_id: Any
    teacher_name = models.CharField(max_length=400)
    # What CIES said just before, and whether the teacher could not see that.
    proposed = models.CharField(max_length=20, choices=PointStatus)
    blind = models.BooleanField(default=False)
    # Given while two markers could not see each other's, so it does not overrule the other's.
    independent = models.BooleanField(default=False)
    # Read it through `passage`. The teacher either picked it or left it as CIES had it.
    stored_passage = models.JSONField()
    picked = models.BooleanField(default=False)
    # The wording of the point that the judge read the passage against. Empty until it has.
    read_against = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["submission", "key", "teacher"], name="cies_one_tick")
        ]
        indexes = [
            models.Index(fields=["assignment", "key"], name="cies_ticks_on_point"),
            models.Index(fields=["assignment", "key", "status"], name="cies_ticks_by_status"),
        ]

    @property
    def passage(self) -> findings.Passage:
        return from_plain(self.stored_passage, findings.Passage)


class KeptTick(OnPoint):
    """A tick on work that has expired. It has no words, and names no person, hand-in or time."""

    OF_THE_PASSAGE = ("covered", "contradicted", "vector", "on_slide")

    covered = models.FloatField()
    contradicted = models.FloatField(null=True, blank=True)
    vector = models.TextField(blank=True)
    on_slide = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["assignment", "key"], name="cies_kept_on_point")]

    @property
    def passage(self) -> findings.Passage:
        return findings.Passage("", **{name: getattr(self, name) for name in self.OF_THE_PASSAGE})
