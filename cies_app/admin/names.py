"""What the Django admin calls models and fields. No other page shows these words."""

from typing import Any

from django.db.models import Model
from django.utils.translation import gettext_lazy as _

from cies_app import models

MODELS: dict[type[Model], tuple[Any, Any]] = {
    models.Assignment: (_("assignment"), _("assignments")),
    models.Course: (_("course"), _("courses")),
    models.CourseModel: (_("course model"), _("course models")),
    models.Enrolment: (_("enrolment"), _("enrolments")),
    models.TeachingUnit: (_("teaching unit"), _("teaching units")),
    models.UnitMember: (_("member of staff"), _("staff of units")),
}
FIELDS = {
    "added_at": _("added on"),
    "added_by": _("added by"),
    "course": _("course"),
    "created_at": _("created on"),
    "key": _("key"),
    "model": _("course model"),
    "role": _("role"),
    "slug": _("short name for addresses"),
    "synthetic": _("trained on synthetic samples"),
    "unit": _("teaching unit"),
    "user": _("account"),
    "version": _("version"),
}


def name_models() -> None:
    """Given here and not in the models, so that rewording one needs no migration."""
    for model, names in MODELS.items():
        model._meta.verbose_name, model._meta.verbose_name_plural = names
        for field in model._meta.fields:
            field.verbose_name = FIELDS.get(field.name, field.verbose_name)
