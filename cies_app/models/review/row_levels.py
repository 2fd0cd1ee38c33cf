"""Rubric levels that were given one row at a time, before the hand-in has a grade."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models

from cies_app.models.submissions import Submission


class RowLevel(models.Model):
    """One teacher's level in one row. Their second replaces their first."""

    submission = models.ForeignKey(
        Submission, models.CASCADE, related_name="row_levels", db_index=False
    )
    submission_id: uuid.UUID
    teacher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    teacher_id: Any
    # The ids of the row and the level, which outlast any edit of the rubric.
    row = models.TextField()
    level = models.TextField()
    # The teacher played a passage of this recording before they chose.
    played = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["submission", "row", "teacher"], name="cies_one_level")
        ]

    def __str__(self) -> str:
        return f"Row level {self.pk}"
