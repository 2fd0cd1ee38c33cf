"""A teacher's leave for one student not to do one assignment."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models

from cies_app.models.assignments import Assignment


class Excusal(models.Model):
    """It keeps the assignment out of the student's course total, and changes no grade."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    granted_by_name = models.CharField(max_length=400)

    assignment_id: uuid.UUID
    student_id: Any

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="cies_one_excusal")
        ]

    def __str__(self) -> str:
        return f"Excusal {self.pk}"
