"""An assignment, and each version of the criteria that it has had."""

import uuid

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.models.append_only import AppendOnly
from cies_app.models.courses import Course
from grading.criteria import Criteria


class Assignment(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(_("title"), max_length=200)
    instructions = models.TextField(_("instructions"), blank=True, max_length=10_000)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.title

    def current_criteria(self) -> "CriteriaVersion":
        return CriteriaVersion.objects.filter(assignment=self).latest("number")


class CriteriaVersion(AppendOnly):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="criteria_versions")
    number = models.PositiveIntegerField()
    definition = models.JSONField()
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
