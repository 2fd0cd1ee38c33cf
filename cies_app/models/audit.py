"""Who saw, changed and released what."""

from django.conf import settings
from django.db import models

from cies_app.models.append_only import AppendOnly
from cies_app.models.courses import Course
from cies_app.models.units import TeachingUnit


class AuditEntry(AppendOnly):
    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+")
    course = models.ForeignKey(Course, models.DO_NOTHING, null=True, db_constraint=False)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        related_name="+",
    )
    action = models.CharField(max_length=40)
    # The kind and the key of a row, which the entry outlasts.
    subject = models.CharField(max_length=300)

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"
