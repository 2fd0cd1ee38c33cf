"""Adding people to a course and withdrawing them, where CIES keeps the roster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Course, Notice, StudentId
from cies_app.services import access, audit, units
from cies_app.services.enrolment import invitations, seats
from cies_app.services.enrolment.class_list import Person, check_size, read_class_list
from cies_app.services.enrolment.courses import roster
from cies_app.services.people import account_requests, accounts
from cies_app.services.people.accounts import Added
from cies_app.services.shared.names import searchable_name

PAGE_SIZE = 50
MAX_SORTED_BY_NAME = 1000


@dataclass(frozen=True)
class Member:
    user: User
    role: Role
    student_id: str
    # Their account is still unused.
    invited: bool
    # The mail server did not take their invitation.
    mail_failed: bool


def count_students(teacher: User, course: Course) -> int:
    access.require(Role.TEACHER, teacher, course)
    return get_adapter().count_students(course.key)


def members_of(teacher: User, course: Course, page: Any = 1) -> "tuple[list[Member], Page[Any]]":
    """The teachers, and one page of the students."""
    teachers = sorted(roster().teachers_in(course.key), key=searchable_name)
    students = page_of_students(teacher, course, page)
    shown = [(user, Role.TEACHER) for user in teachers] + [(u, Role.STUDENT) for u in students]
    return _members(course, shown), students


def _members(course: Course, shown: list[tuple[User, Role]]) -> list[Member]:
    users = [user for user, _role in shown]
    letters = dict(invitations.unused().filter(user__in=users).values_list("user", "letter"))
    known = StudentId.objects.filter(course=course, student__in=users)
    ids = dict(known.values_list("student", "value"))
    return [
        Member(
            user,
            role,
            ids.get(user.pk, ""),
            invited=user.pk in letters,
            mail_failed=letters.get(user.pk) == Notice.State.FAILED,
        )
        for user, role in shown
    ]


def member_for(teacher: User, course: Course, user_key: str) -> Member:
    access.require(Role.TEACHER, teacher, course)
    for colleague in roster().teachers_in(course.key):
        if str(colleague.pk) == user_key:
            return _members(course, [(colleague, Role.TEACHER)])[0]
    return _members(course, [(access.student_for(teacher, course, user_key), Role.STUDENT)])[0]


def page_of_students(teacher: User, course: Course, number: Any) -> "Page[Any]":
    students = access.students_of(teacher, course)
    # The count spares a very large class one pass.
    if (count := count_students(teacher, course)) <= MAX_SORTED_BY_NAME:
        return page_by_name(students, number)
    by_login = _by_login(students)
    by_login.count = count
    return by_login.get_page(number)


def page_by_name(users: QuerySet[User], number: Any) -> "Page[Any]":
    """Only the adapter knows names, so a very long list goes by sign-in name instead."""
    keys = list(users.order_by().values_list("pk", flat=True)[: MAX_SORTED_BY_NAME + 1])
    if len(keys) > MAX_SORTED_BY_NAME:
        return _by_login(users).get_page(number)
    found = users.model._default_manager.filter(pk__in=keys)
    return Paginator(sorted(found, key=searchable_name), PAGE_SIZE).get_page(number)


def _by_login(users: QuerySet[User]) -> "Paginator[User]":
    return Paginator(users.order_by(users.model.USERNAME_FIELD), PAGE_SIZE)


def add_people(
    teacher: User, course: Course, class_list: str, role: Role = Role.STUDENT
) -> list[Added]:
    """From a list as it is pasted."""
    access.require(Role.TEACHER, teacher, course)
    return enrol_people(teacher, course, read_class_list(class_list), role)


def enrol_people(
    teacher: User, course: Course, persons: Sequence[Person], role: Role = Role.STUDENT
) -> list[Added]:
    """All of them, or nobody. Those without an account wait, unless the teacher runs the unit."""
    access.require(Role.TEACHER, teacher, course)
    roster()
    check_size(len(persons))
    makes_accounts = units.administers(teacher, course.unit)
    found, added = accounts.looked_up(persons), dict[Any, Added]()
    with transaction.atomic():
        course.unit.locked()
        for person, user in found:
            link = None
            if user is None and makes_accounts:
                user, link = accounts.account_for(teacher, course.unit, person, None)
            if user is None:
                account_requests.ask(teacher, course, person, role)
            enrolled = user is not None and seats.give(course, user, role, person)
            added.setdefault(user or person.login, Added(person.login, user, enrolled, link))
        audit.record(teacher, "added_people", course)
    return list(added.values())


@transaction.atomic
def withdraw(teacher: User, course: Course, user_key: str) -> User:
    """Their hand-ins and grades stay."""
    # Before the right is checked, so that two teachers cannot remove each other.
    course.unit.locked()
    user = member_for(teacher, course, user_key).user
    if user.pk == teacher.pk:
        raise ValidationError(
            _("You cannot remove yourself. Hand the course to another teacher in its settings.")
        )
    roster().withdraw(course, user)
    audit.record(teacher, "removed_person", course, user)
    return user
