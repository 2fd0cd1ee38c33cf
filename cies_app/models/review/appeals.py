"""A student's appeal and its answer."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models

from cies_app.models.assessments import Decision
from cies_app.models.courses import Course
from cies_app.models.submissions import Submission


class Appeal(models.Model):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="appeals")
    # Copied, so that a course's appeals are found without going through its submissions.
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    # Each grade can be appealed once. A corrected grade is a new one.
    decision = models.OneToOneField(Decision, models.CASCADE, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    answer = models.TextField(blank=True)
    # Null while the appeal is open.
    answered_at = models.DateTimeField(null=True, blank=True)
    answered_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    answered_by_name = models.CharField(max_length=400, blank=True)

    submission_id: uuid.UUID
    decision_id: int

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["submission"],
                condition=models.Q(answered_at=None),
                name="cies_one_open_appeal",
            )
        ]

    def __str__(self) -> str:
        return f"Appeal {self.pk}"

    def save(self, **kwargs: Any) -> None:
        self.course = self.submission.assignment.course
        super().save(**kwargs)

    @property
    def is_open(self) -> bool:
        return self.answered_at is None
