"""Finding a student in a unit, and all that it holds on them."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import AuditEntry, Submission, TeachingUnit
from cies_app.services import units


def _way_to_unit(model: type[models.Model]) -> str | None:
    """The shortest lookup along keys that are never empty."""
    ways: list[tuple[Any, list[str]]] = [(model, [])]
    for reached, way in ways:
        if reached is TeachingUnit:
            return "__".join(way)
        ways += [
            (field.related_model, [*way, field.name])
            for field in reached._meta.fields
            if field.is_relation and not field.null
            if field.related_model._meta.app_label == "cies_app"
        ]
    return None


def work_in(unit: TeachingUnit, student: User) -> QuerySet[Submission]:
    return Submission.objects.filter(student=student, assignment__course__unit=unit)


def past_videos_in(unit: TeachingUnit, names: Iterable[str]) -> QuerySet[Submission]:
    """Those that last term's sheets put under any of these names."""
    named = Submission.objects.filter(past_video__student_name__in=names)
    return named.filter(assignment__course__unit=unit)


def rows_of(student: User, unit: TeachingUnit | None = None) -> Iterator[QuerySet[Any]]:
    """Beside their work, of each model that names a `student`, so that none is forgotten."""
    for model in apps.get_app_config("cies_app").get_models():
        names_one = any(f.name == "student" and f.is_relation for f in model._meta.fields)
        if names_one and model not in (AuditEntry, Submission) and (way := _way_to_unit(model)):
            yield model._base_manager.filter(student=student, **({way: unit} if unit else {}))


def entries_naming(user: User) -> QuerySet[AuditEntry]:
    return AuditEntry._base_manager.filter(Q(actor=user) | Q(student=user))


def roles_in(unit: TeachingUnit, user: User) -> set[str]:
    # Not `access.seats`, since those who have left are often inactive.
    return {seat.role for seat in get_adapter().seats_of(user) if seat.unit == unit.slug}


def is_known(unit: TeachingUnit, user: User) -> bool:
    return bool(
        roles_in(unit, user)
        or work_in(unit, user).exists()
        or entries_naming(user).filter(unit=unit).exists()
        or any(rows.exists() for rows in rows_of(user, unit))
    )


def require_known(administrator: User, unit: TeachingUnit, user: User) -> None:
    units.require_administrator(administrator, unit)
    if not is_known(unit, user):
        raise Http404


def person_in(administrator: User, unit: TeachingUnit, login: str) -> User:
    """Someone of another unit gets the same answer as someone who does not exist."""
    units.require_administrator(administrator, unit)
    users: Any = get_user_model()
    login = login.replace("\0", "").strip()
    namesakes = users._default_manager.filter(**{f"{users.USERNAME_FIELD}__iexact": login})
    known = [user for user in namesakes if is_known(unit, user)]
    if len(known) > 1:
        known = [user for user in known if str(user.get_username()) == login]
    if not known:
        raise ValidationError(
            _("Nobody in this unit signs in as %(login)s."), params={"login": login}
        )
    return known[0]
