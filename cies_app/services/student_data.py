"""All that a unit holds on one student: finding it, and erasing it."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import (
    AnalysedTime,
    Assignment,
    AuditEntry,
    Enrolment,
    Import,
    Submission,
    TeachingUnit,
    UnitMember,
)
from cies_app.services import audit, removal, units
from cies_app.services.courses import keeps_roster
from cies_app.signals import student_erased

ERASED_NAME = "?"
# The actions in the audit log that are anybody's to take, and concern no work.
OF_ONES_OWN_ACCOUNT = ("made_token", "revoked_token")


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


def rows_of(student: User, unit: TeachingUnit | None = None) -> Iterator[QuerySet[Any]]:
    """Beside their work, of each model that names a `student`, so that none is forgotten."""
    for model in apps.get_app_config("cies_app").get_models():
        names_one = any(f.name == "student" and f.is_relation for f in model._meta.fields)
        if names_one and model not in (AuditEntry, Submission) and (way := _way_to_unit(model)):
            yield model._base_manager.filter(student=student, **({way: unit} if unit else {}))


def _entries_naming(user: User) -> QuerySet[AuditEntry]:
    return AuditEntry._base_manager.filter(Q(actor=user) | Q(student=user))


def _roles_in(unit: TeachingUnit, user: User) -> set[str]:
    # Not `access.seats`, since those who have left are often inactive.
    return {seat.role for seat in get_adapter().seats_of(user) if seat.unit == unit.slug}


def _is_known(unit: TeachingUnit, user: User) -> bool:
    return bool(
        _roles_in(unit, user)
        or work_in(unit, user).exists()
        or _entries_naming(user).filter(unit=unit).exists()
        or any(rows.exists() for rows in rows_of(user, unit))
    )


def require_known(administrator: User, unit: TeachingUnit, user: User) -> None:
    units.require_administrator(administrator, unit)
    if not _is_known(unit, user):
        raise Http404


def person_in(administrator: User, unit: TeachingUnit, login: str) -> User:
    """Someone of another unit gets the same answer as someone who does not exist."""
    units.require_administrator(administrator, unit)
    users: Any = get_user_model()
    login = login.replace("\0", "").strip()
    namesakes = users._default_manager.filter(**{f"{users.USERNAME_FIELD}__iexact": login})
    known = [user for user in namesakes if _is_known(unit, user)]
    if len(known) > 1:
        known = [user for user in known if str(user.get_username()) == login]
    if not known:
        raise ValidationError(
            _("Nobody in this unit signs in as %(login)s."), params={"login": login}
        )
    return known[0]


@transaction.atomic
def erase(administrator: User, unit: TeachingUnit, student: User) -> bool:
    """Returns whether their account went too, as it does where CIES has no other use for it."""
    require_known(administrator, unit, student)
    if _is_staff(unit, student):
        raise ValidationError(_("This person is on the unit's staff, and is no student."))
    _hold_back_hand_ins(unit)
    work = removal.locked(work_in(unit, student))
    student_erased.send(TeachingUnit, unit=unit, student=student)
    # An archive on its way in holds their video among the others.
    Import.objects.filter(assignment__course__unit=unit, files__entries__student=student).delete()
    removal.delete(work)
    for rows in rows_of(student, unit):
        rows.delete()
    Enrolment.objects.filter(user=student, course__unit=unit).delete()
    AnalysedTime.objects.filter(unit=unit, account=student).update(account=None)
    # What they once did as staff stays under their name, or erasure could hide it.
    entries = AuditEntry._base_manager.filter(unit=unit)
    own_affairs = Q(student=student) | Q(action__in=OF_ONES_OWN_ACCOUNT)
    entries.filter(own_affairs, actor=student).update(actor=None, actor_name=ERASED_NAME)
    entries.filter(student=student).update(student=None)
    audit.record(administrator, "erased_a_student", unit)
    if unneeded := keeps_roster() and not _has_other_business(student):
        student.delete()
    return unneeded


def _hold_back_hand_ins(unit: TeachingUnit) -> None:
    """Each is stored under this lock: first, and is then found here, or later, and is refused."""
    assignments = Assignment.objects.filter(course__unit=unit).order_by("pk")
    list(assignments.select_for_update(no_key=True, of=["self"]).values_list("pk"))


def _is_staff(unit: TeachingUnit, user: User) -> bool:
    return (
        Role.TEACHER in _roles_in(unit, user)
        or units.administers(user, unit)
        or UnitMember.objects.filter(unit=unit, user=user).exists()
    )


def _has_other_business(user: User) -> bool:
    return bool(
        getattr(user, "is_staff", False)
        or getattr(user, "is_superuser", False)
        or Enrolment.objects.filter(user=user).exists()
        or UnitMember.objects.filter(user=user).exists()
        or Submission.objects.filter(student=user).exists()
        or _entries_naming(user).exists()
        or any(rows.exists() for rows in rows_of(user))
        # The account may be a host's as well, with rows that would go with it.
        or not apps.is_installed("cies_app.standalone")
    )
