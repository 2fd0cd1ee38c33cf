"""The trained models that grade for a unit's courses."""

import uuid

from django.conf import settings
from django.db import models

from cies_app.models.units import TeachingUnit
from cies_app.storage import PrivateFileField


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
