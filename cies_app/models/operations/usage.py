"""What each unit has had of the workers."""

from django.conf import settings
from django.db import models

from cies_app.models.courses import Course
from cies_app.models.units import TeachingUnit


class AnalysedTime(models.Model):
    """Of one recording. Deleting a recording gives none of it back."""

    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+")
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # Its first day.
    month = models.DateField()
    seconds = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["unit", "month", "account"], name="cies_analysed_time")]

    def __str__(self) -> str:
        return f"{self.unit}, {self.month:%Y-%m}"


class Turn(models.Model):
    """When a job of this course last started in this queue."""

    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+", db_index=False)
    course = models.ForeignKey(Course, models.CASCADE, related_name="+", db_index=False)
    queue = models.CharField(max_length=40)
    taken_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "queue"], name="cies_one_turn")]
        indexes = [models.Index(fields=["unit", "queue", "taken_at"], name="cies_last_turn")]

    def __str__(self) -> str:
        return f"{self.course} in {self.queue}"
