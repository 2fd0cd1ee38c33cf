"""An assignment, each version of the criteria that it has had, and students' extensions."""

import uuid
from functools import cached_property
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.models.append_only import AppendOnly
from cies_app.models.courses import Course
from cies_app.scheme import Scheme
from grading.criteria import Criteria

MAX_INSTRUCTION_CHARACTERS = 10_000
MAX_ATTEMPTS = 100
MAX_PRACTICE_RUNS = 20
MAX_POINTS = 1000


def points_field(**options: Any) -> Any:
    return models.DecimalField(max_digits=9, decimal_places=2, **options)


class Assignment(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(_("title"), max_length=200)
    instructions = models.TextField(
        _("instructions"), blank=True, max_length=MAX_INSTRUCTION_CHARACTERS
    )
    # A hand-in after the first is marked late, and one after the second is refused.
    due_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    max_attempts = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(MAX_ATTEMPTS)]
    )
    # For each student. They give advice and no grade.
    practice_runs = models.PositiveSmallIntegerField(
        default=3, validators=[MaxValueValidator(MAX_PRACTICE_RUNS)]
    )
    # From the students who have not handed in.
    hidden = models.BooleanField(default=False)
    # Markers see a code in place of each name.
    anonymous = models.BooleanField(default=False)
    double_marking = models.BooleanField(default=False)
    # How many points apart two marks may be, and still give their mean as the grade.
    tolerance = points_field(
        default=0, validators=[MinValueValidator(0), MaxValueValidator(MAX_POINTS)]
    )
    # The share of hand-ins whose verdict is hidden until a teacher has decided.
    blind_share = models.FloatField(
        default=0.1, validators=[MinValueValidator(0), MaxValueValidator(1)]
    )
    # With students. Otherwise nothing that they see names or counts a point.
    share_points = models.BooleanField(default=False)
    # Its points go on learning from the ticks that were given there.
    copied_from = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # In the course total, against the weights of the course's other assignments.
    weight = points_field(default=1, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.title

    def current_criteria(self) -> "CriteriaVersion":
        return CriteriaVersion.objects.filter(assignment=self).latest("number")

    def schemes(self) -> dict[int, Scheme]:
        """Of each version by its key, from the newest."""
        versions = CriteriaVersion.objects.filter(assignment=self).order_by("-number")
        return {each.pk: each.scheme for each in versions.only("scheme_definition")}

    def clean(self) -> None:
        if self.due_at and self.closes_at and self.closes_at < self.due_at:
            raise ValidationError({"closes_at": _("The cut-off cannot be before the due date.")})


class Extension(models.Model):
    """More time or more attempts for one student."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    due_at = models.DateTimeField(null=True, blank=True)
    extra_attempts = models.PositiveSmallIntegerField(default=0)
    granted_by_name = models.CharField(max_length=400)

    assignment_id: uuid.UUID
    student_id: Any

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="cies_one_extension")
        ]

    def __str__(self) -> str:
        return f"{self.assignment}, extension {self.pk}"


class Accommodation(models.Model):
    """What is not held against one student in one course."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="accommodations")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Names of measures, or of a whole channel: see `Criteria.waived`.
    waived = models.JSONField(default=list)
    granted_by_name = models.CharField(max_length=400)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "student"], name="cies_one_accommodation")
        ]

    def __str__(self) -> str:
        return f"{self.course}, accommodation {self.pk}"


class CriteriaVersion(AppendOnly):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="criteria_versions")
    number = models.PositiveIntegerField()
    definition = models.JSONField()
    scheme_definition = models.JSONField(default=dict, blank=True)
    set_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "number"], name="cies_criteria_number")
        ]

    def __str__(self) -> str:
        return f"{self.assignment}, version {self.number}"

    @property
    def criteria(self) -> Criteria:
        return Criteria.from_dict(self.definition)

    @cached_property
    def scheme(self) -> Scheme:
        return Scheme.from_dict(self.scheme_definition)

    @cached_property
    def schemes_since(self) -> list[Scheme]:
        """From the newest back to its own. Lists prefetch `criteria`, to read it once a version."""
        versions = CriteriaVersion.objects.filter(
            assignment=self.serializable_value("assignment"), number__gte=self.number
        )
        return [each.scheme for each in versions.only("scheme_definition").order_by("-number")]

    @property
    def latest_scheme(self) -> Scheme:
        return self.schemes_since[0]
