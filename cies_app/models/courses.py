"""A course."""

import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.models.learning import CourseModel
from cies_app.models.units import TeachingUnit


def new_course_key() -> str:
    return uuid.uuid4().hex


class Course(models.Model):
    """What CIES keeps about a course. A host's course gets its row when first visited."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    unit = models.ForeignKey(TeachingUnit, models.PROTECT, related_name="courses")
    # What the adapter calls this course.
    key = models.CharField(max_length=255, unique=True, default=new_course_key, editable=False)
    name = models.CharField(_("name"), max_length=255)
    model = models.ForeignKey(
        CourseModel, models.PROTECT, null=True, blank=True, related_name="courses"
    )
    # The latest that passed its test on marks and levels, unless `model` is newer.
    marks_model = models.ForeignKey(
        CourseModel, models.SET_NULL, null=True, blank=True, related_name="marked_courses"
    )
    # The course whose model this one shares. Sharing is one level deep.
    shares_with = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="sharers"
    )
    # A teacher chose what is in use, so a better model is only offered.
    model_held = models.BooleanField(default=False)
    # It is listed apart, and its students send no recordings.
    archived = models.BooleanField(_("archived"), default=False)

    unit_id: int
    model_id: uuid.UUID | None
    marks_model_id: uuid.UUID | None
    shares_with_id: uuid.UUID | None

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def obstacle(self) -> str:
        """Why its students can send no recording. Empty if they can."""
        return str(_("This course is archived, and takes no recordings.")) if self.archived else ""

    @property
    def model_home(self) -> "Course":
        """The course that keeps the versions and the record of training."""
        return self.shares_with or self

    def pool(self) -> "models.QuerySet[Course]":
        """The courses that have one model and pool their labels, this one among them."""
        home = self.shares_with_id or self.pk
        together = models.Q(pk=home) | models.Q(shares_with=home)
        return Course.objects.filter(together, unit=self.unit_id)
