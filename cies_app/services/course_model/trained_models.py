"""Which version of its model a course uses. Each change returns how many are scored again."""

from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.conf import setting
from cies_app.i18n.engine_messages import translated
from cies_app.models import Course, CourseModel, Submission
from cies_app.services import access, audit
from cies_app.services.course_model.auto_training import mark_stale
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
    """`file` is a `model.safetensors` on disk."""
    _require_say(teacher, course)
    refuse_if_too_large(file.size)
    try:
        card = read_card(Path(file.file.name))  # type: ignore[union-attr]
    except BadInput as error:
        raise ValidationError(
            _("This file cannot be used as a model: %(cause)s"),
            params={"cause": translated(error.cause)},
        ) from error
    model = CourseModel(
        unit=course.unit,
        home=course,
        version=card.version,
        figures=card.as_dict(),
        synthetic=synthetic,
        added_by=teacher,
    )
    model.file.save("model.safetensors", file)
    return _choose(teacher, course, model, held=True)


def take_model_away(teacher: User, course: Course) -> int:
    """The model's row and file stay, so that a teacher can return to it."""
    _require_say(teacher, course)
    return _choose(teacher, course, None, held=True) if course.model or course.marks_model else 0


def use_version(teacher: User, course: Course, model_id: UUID) -> int:
    """Any but the latest that was learnt is a rollback, which no training undoes."""
    _require_say(teacher, course)
    versions = CourseModel.objects.filter(home=course, unit=course.unit_id, marks_only=False)
    model = get_object_or_404(versions, pk=model_id)
    latest = versions.filter(learnt=True).order_by("added_at").last()
    return _choose(teacher, course, model, held=model != latest)


def let_better_take_over(teacher: User, course: Course) -> None:
    """Ends the hold that a rollback began. What is in use stays until a new try beats it."""
    _require_say(teacher, course)
    course.pool().update(model_held=False)
    course.model_held = False
    audit.record(teacher, "resumed_takeovers", course)


@transaction.atomic
def put_in_use(
    home: Course, model: CourseModel | None, *, held: bool, marks_model: CourseModel | None = None
) -> int:
    """In each course that shares the model. For services that have checked who may."""
    Course.objects.select_for_update(no_key=True).get(pk=home.pk)
    changing = list(home.pool().exclude(model=model, marks_model=marks_model))
    home.pool().update(model=model, marks_model=marks_model, model_held=held)
    home.model, home.marks_model, home.model_held = model, marks_model, held
    mark_stale(changing)
    return rescore_unreleased(Submission.objects.filter(assignment__course__in=changing))


def _require_say(teacher: User, course: Course) -> None:
    access.require(Role.TEACHER, teacher, course)
    course.refresh_from_db()
    if course.shares_with:
        raise ValidationError(
            _("This course uses the model of %(course)s. Change it there, or stop sharing it."),
            params={"course": course.shares_with.name},
        )


@transaction.atomic
def _choose(teacher: User, course: Course, model: CourseModel | None, *, held: bool) -> int:
    audit.record(teacher, "changed_model", course)
    return put_in_use(course, model, held=held)
