"""What is left of a practice run that its student has deleted."""

from django.conf import settings
from django.db import models

from cies_app.models.assignments import Assignment


class DeletedPracticeRun(models.Model):
    """Only its number, so that deleting a run does not give it back."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    attempt = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Deleted practice run {self.pk}"
