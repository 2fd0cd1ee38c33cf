"""Who saw, changed and released what."""

from django.conf import settings
from django.db import models

from cies_app.models.append_only import AppendOnly
from cies_app.models.courses import Course
from cies_app.models.units import TeachingUnit


class AuditEntry(AppendOnly):
    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+")
    course = models.ForeignKey(Course, models.SET_NULL, null=True, related_name="+")
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # It outlasts their account, unless they are a student whose data is erased.
    actor_name = models.CharField(max_length=400, blank=True)
    # Whose work it was.
    student = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    action = models.CharField(max_length=40)
    # The kind and the key of a row, which the entry outlasts.
    subject = models.CharField(max_length=300)
    # What it was called, where no row can say so later. Never a student's name.
    subject_name = models.CharField(max_length=400, blank=True)
    # By the name of each setting: its value before and after.
    changes = models.JSONField(default=dict, blank=True)

    class Meta:
        indexes = [models.Index(fields=["unit", "-id"], name="cies_audit_order")]

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"
