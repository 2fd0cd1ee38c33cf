"""Giving a course a trained model, and taking it away."""

from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.conf import setting
from cies_app.models import Course, CourseModel, Submission
from cies_app.services import access
from cies_app.services.scoring import rescore_unreleased
from grading.errors import BadInput
from grading.network.card import read_card


def refuse_if_too_large(size: int) -> None:
    limit = setting("MAX_MODEL_BYTES")
    if size > limit:
        raise ValidationError(
            _("A model file is at most %(limit)s."), params={"limit": filesizeformat(limit)}
        )


def give_model(teacher: User, course: Course, file: "File[Any]", *, synthetic: bool = False) -> int:
    """`file` is a `model.safetensors` on disk. Returns how many submissions are scored again."""
    access.require(Role.TEACHER, teacher, course)
    refuse_if_too_large(file.size)
    try:
        card = read_card(Path(file.file.name))  # type: ignore[union-attr]
    except BadInput as error:
        raise ValidationError(
            _("This file cannot be used as a model: %(cause)s"), params={"cause": error.cause}
        ) from error
    model = CourseModel(
        unit=course.unit,
        version=card.version,
        figures=card.as_dict(),
        synthetic=synthetic,
        added_by=teacher,
    )
    model.file.save("model.safetensors", file)
    return _use(course, model)


def take_model_away(teacher: User, course: Course) -> int:
    """The model's row and file stay, since old assessments name its version."""
    access.require(Role.TEACHER, teacher, course)
    return _use(course, None) if course.model else 0


@transaction.atomic
def _use(course: Course, model: CourseModel | None) -> int:
    course.model = model
    course.save(update_fields=["model"])
    return rescore_unreleased(Submission.objects.filter(assignment__course=course))
