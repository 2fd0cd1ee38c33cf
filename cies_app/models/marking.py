"""What markers write on their way to a decision."""

from django.conf import settings
from django.db import models

from cies_app.models.append_only import AppendOnly
from cies_app.models.assessments import Grade
from cies_app.models.assignments import CriteriaVersion
from cies_app.models.submissions import Submission


class Mark(AppendOnly):
    """One marker's own grade under double marking. Their latest stands."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="marks")
    criteria = models.ForeignKey(CriteriaVersion, models.RESTRICT, related_name="+")
    teacher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    teacher_name = models.CharField(max_length=400)
    grade = models.CharField(max_length=20, choices=Grade)
    level = models.PositiveSmallIntegerField(null=True, blank=True)
    rubric = models.JSONField(default=dict, blank=True)

    def __str__(self) -> str:
        return f"{self.grade} ({self.pk})"


class Comment(models.Model):
    """A remark on one moment of a recording."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="comments")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    author_name = models.CharField(max_length=400)
    seconds = models.FloatField()
    text = models.TextField()
    # Whether the student can read it. A release sets this.
    released = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["seconds", "pk"]

    def __str__(self) -> str:
        return f"Comment {self.pk}"
