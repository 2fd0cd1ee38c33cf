"""An administrator erases all that their unit holds on a student."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete, pre_delete
from django.dispatch import receiver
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
from cies_app.services import audit, units
from cies_app.services.administration.admin_history import ERASED_NAME, forget_the_deleted
from cies_app.services.administration.student_data import (
    entries_naming,
    is_known,
    require_known,
    roles_in,
    rows_of,
    work_in,
)
from cies_app.services.enrolment.courses import keeps_roster
from cies_app.services.people import account_requests
from cies_app.services.recordings import removal
from cies_app.signals import student_erased

# The actions in the audit log that are anybody's to take, and concern no work.
OF_ONES_OWN_ACCOUNT = ("made_token", "revoked_token")
# Those that only staff take, even where they concern nobody else.
OF_STAFF = (
    *("added_people", "removed_person", "changed_staff", "granted_role"),
    *("named_rater", "withdrew_rater"),
)


@transaction.atomic
def erase(administrator: User, unit: TeachingUnit, student: User) -> bool:
    """Returns whether their account went too, as it does where CIES has no other use for it."""
    require_known(administrator, unit, student)
    if _is_staff(unit, student):
        raise ValidationError(_("This person is on the unit's staff, and is no student."))
    _erase_in(administrator, unit, student)
    if unneeded := keeps_roster() and not _has_other_business(student):
        student.delete()
    return unneeded


@transaction.atomic
def erase_everywhere(superuser: User, person: User) -> None:
    """For an account that is about to be deleted."""
    account_requests.naming(person).delete()
    for unit in TeachingUnit.objects.order_by("pk"):
        if not is_known(unit, person) and not _is_member(unit, person):
            continue
        if _is_staff(unit, person):
            audit.record(superuser, "deleted_staff", unit, name=get_adapter().name_of(person))
        else:
            _erase_in(superuser, unit, person)


@receiver(pre_delete, sender=settings.AUTH_USER_MODEL)
def _before_an_account_goes(instance: User, **_: Any) -> None:
    """Whoever deletes it: a host or a script too."""
    _take_name_out(AuditEntry._base_manager.all(), instance)


@receiver(post_delete, sender=settings.AUTH_USER_MODEL)
def _after_an_account_went(**_: Any) -> None:
    forget_the_deleted()


def _erase_in(administrator: User, unit: TeachingUnit, student: User) -> None:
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
    _take_name_out(AuditEntry._base_manager.filter(unit=unit), student)
    forget_the_deleted()
    audit.record(administrator, "erased_a_student", unit)


def _take_name_out(entries: QuerySet[AuditEntry], student: User) -> None:
    """What they once did as staff stays under their name, or erasure could hide it."""
    own_affairs = Q(student=student) | Q(action__in=OF_ONES_OWN_ACCOUNT)
    own = entries.filter(own_affairs, actor=student).exclude(action__in=OF_STAFF)
    own.update(actor=None, actor_name=ERASED_NAME)
    entries.filter(student=student).update(student=None)


def _hold_back_hand_ins(unit: TeachingUnit) -> None:
    """Each is stored under this lock: first, and is then found here, or later, and is refused."""
    assignments = Assignment.objects.filter(course__unit=unit).order_by("pk")
    list(assignments.select_for_update(no_key=True, of=["self"]).values_list("pk"))


def _is_staff(unit: TeachingUnit, user: User) -> bool:
    return (
        Role.TEACHER in roles_in(unit, user)
        or units.administers(user, unit)
        or _is_member(unit, user)
    )


def _is_member(unit: TeachingUnit, user: User) -> bool:
    return UnitMember.objects.filter(unit=unit, user=user).exists()


def _has_other_business(user: User) -> bool:
    return bool(
        getattr(user, "is_staff", False)
        or getattr(user, "is_superuser", False)
        or Enrolment.objects.filter(user=user).exists()
        or UnitMember.objects.filter(user=user).exists()
        or Submission.objects.filter(student=user).exists()
        or entries_naming(user).exists()
        or any(rows.exists() for rows in rows_of(user))
        # The account may be a host's as well, with rows that would go with it.
        or not apps.is_installed("cies_app.standalone")
    )
