"""Teaching units, their courses and the trained models that grade for them."""

import uuid
from typing import Self

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import DEFAULT_UNIT
from cies_app.storage import PrivateFileField


class TeachingUnit(models.Model):
    """A school or department. No course, model or file crosses its border."""

    slug = models.SlugField(unique=True, max_length=60)
    name = models.CharField(_("name"), max_length=200)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def with_slug(cls, slug: str = DEFAULT_UNIT) -> Self:
        name = slug.replace("-", " ").capitalize()
        return cls.objects.get_or_create(slug=slug, defaults={"name": name})[0]


def model_path(model: "CourseModel", _name: str) -> str:
    return f"{model.unit.slug}/models/{model.pk}/model.safetensors"


class CourseModel(models.Model):
    """A trained network, as `cies train` writes it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    unit = models.ForeignKey(TeachingUnit, models.PROTECT, related_name="course_models")
    file = PrivateFileField(upload_to=model_path)
    version = models.CharField(max_length=100)
    figures = models.JSONField(default=dict)
    synthetic = models.BooleanField(default=False)
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    added_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.version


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

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
