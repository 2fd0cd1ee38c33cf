"""People on a teacher's list who have no account. Only an administrator makes them one."""

from dataclasses import asdict, fields
from typing import Any

from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet
from django.dispatch import receiver

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import AccountRequest, Course, TeachingUnit
from cies_app.services import access, audit, units
from cies_app.services.enrolment import seats
from cies_app.services.enrolment.class_list import Person
from cies_app.services.enrolment.courses import roster
from cies_app.services.people import accounts
from cies_app.services.people.accounts import Added
from cies_app.signals import student_erased

# Each is a field of a form, and Django takes 1,000 of those.
MAX_AT_ONCE = 500


def ask(teacher: User, course: Course, person: Person, role: Role) -> None:
    """Asking again replaces the request, so that an approval covers only what was on its page."""
    accounts.new_account(person)
    AccountRequest.objects.filter(course=course, login=person.login).delete()
    AccountRequest.objects.create(course=course, role=role, requested_by=teacher, **asdict(person))


def of_course(teacher: User, course: Course) -> QuerySet[AccountRequest]:
    access.require(Role.TEACHER, teacher, course)
    return AccountRequest.objects.filter(course=course).order_by("pk")


def cancel(teacher: User, course: Course, keys: list[int]) -> None:
    of_course(teacher, course).filter(pk__in=keys).delete()


def of_unit(administrator: User, unit: TeachingUnit) -> QuerySet[AccountRequest]:
    units.require_administrator(administrator, unit)
    roster()
    waiting = AccountRequest.objects.filter(course__unit=unit)
    return waiting.select_related("course__unit", "requested_by").order_by("pk")


def counted_by_unit(user: User) -> QuerySet[TeachingUnit]:
    """The units that they run, each with how many are `waiting`."""
    waiting = AccountRequest.objects.filter(course__unit=OuterRef("pk")).values("course__unit")
    return units.units_run_by(user).annotate(waiting=waiting.annotate(n=Count("*")).values("n"))


def approve(administrator: User, unit: TeachingUnit, keys: list[int]) -> list[Added]:
    """All of them, or nobody. A request that has been answered or replaced is passed over."""
    chosen = of_unit(administrator, unit).filter(pk__in=keys)
    known, added = dict(accounts.looked_up([_person(each) for each in chosen])), []
    with transaction.atomic():
        units.lock(administrator, unit)
        for each in chosen.all():
            person = _person(each)
            user, link = accounts.account_for(administrator, unit, person, known.get(person))
            enrolled = seats.give(each.course, user, Role(each.role), person)
            audit.record(administrator, "approved_account", each.course, user)
            added.append(Added(person.login, user, enrolled, link))
    return added


@transaction.atomic
def decline(administrator: User, unit: TeachingUnit, keys: list[int]) -> int:
    if count := of_unit(administrator, unit).filter(pk__in=keys).delete()[0]:
        audit.record(administrator, "declined_accounts", unit)
    return count


def _person(request: AccountRequest) -> Person:
    return Person(*(getattr(request, field.name) for field in fields(Person)))


def naming(user: User) -> QuerySet[AccountRequest]:
    """Those that still wait although the person has got an account in another way."""
    names = {str(user.get_username()).lower(), get_adapter().email_of(user).lower()} - {""}
    return AccountRequest.objects.filter(Q(login__in=names) | Q(email__in=names))


@receiver(student_erased)
def _forget(unit: TeachingUnit, student: User, **_: Any) -> None:
    naming(student).filter(course__unit=unit).delete()
