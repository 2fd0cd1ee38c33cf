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

    unit_id: int

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
