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
from cies_app.auth import grants
from cies_app.models import Course, Invitation, Notice
from cies_app.services import access, audit
from cies_app.services.enrolment import accounts, introductions, invitations, seat_offers
from cies_app.services.enrolment.accounts import Added
from cies_app.services.enrolment.class_list import Person, check_size, read_class_list
from cies_app.services.enrolment.courses import roster
from cies_app.services.enrolment.delivery import delivered
from cies_app.services.queues.standing_rows import searchable_name

PAGE_SIZE = 50
MOST_SORTED_BY_NAME = 1000


@dataclass(frozen=True)
class Member:
    user: User
    role: Role
    # Their account is still unused.
    invited: bool
    # They have a link to join, and are not in the course until they use it.
    must_join: bool
    # The mail server did not take their invitation.
    mail_failed: bool


def count_students(teacher: User, course: Course) -> int:
    access.require(Role.TEACHER, teacher, course)
    return get_adapter().count_students(course.key)


def members_of(teacher: User, course: Course, page: Any = 1) -> "tuple[list[Member], Page[Any]]":
    """The teachers, and one page of the students, with those who have yet to join."""
    teachers = sorted(roster().teachers_in(course.key), key=searchable_name)
    listed, offered = access.students_of(teacher, course), seat_offers.open_in(course)
    if joining := set(offered.values_list("student", flat=True)):
        listed |= listed.model._default_manager.filter(pk__in=offered.values("student"))
    students = _page_of_class(listed, listed.count(), page)
    shown = [(user, Role.TEACHER) for user in teachers] + [(u, Role.STUDENT) for u in students]
    unused = Invitation.objects.filter(
        user__last_login=None, user__in=[user for user, _role in shown]
    )
    invited = set(unused.values_list("user", flat=True))
    letters = Notice.objects.filter(recipient__in=invited, kind=Notice.Kind.INVITED)
    failed = set(letters.filter(state=Notice.State.FAILED).values_list("recipient", flat=True))
    members = [
        Member(user, role, user.pk in invited, user.pk in joining, user.pk in failed)
        for user, role in shown
    ]
    return members, students


def page_of_students(teacher: User, course: Course, number: Any) -> "Page[Any]":
    students = access.students_of(teacher, course)
    return _page_of_class(students, count_students(teacher, course), number)


def _page_of_class(students: QuerySet[User], count: int, number: Any) -> "Page[Any]":
    """The count spares a very large class one pass."""
    if count <= MOST_SORTED_BY_NAME:
        return page_by_name(students, number)
    by_login = _by_login(students)
    by_login.count = count
    return by_login.get_page(number)


def page_by_name(users: QuerySet[User], number: Any) -> "Page[Any]":
    """Only the adapter knows names, so a very long list goes by sign-in name instead."""
    keys = list(users.order_by().values_list("pk", flat=True)[: MOST_SORTED_BY_NAME + 1])
    if len(keys) > MOST_SORTED_BY_NAME:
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
    """All of them, or nobody. An account that another course's teacher made is offered a seat."""
    access.require(Role.TEACHER, teacher, course)
    roster()
    check_size(len(persons))
    found, added = accounts.looked_up(persons), dict[User, Added]()
    with transaction.atomic():
        for person, known in found:
            user, token = accounts.account_for(teacher, person, known)
            # A second link would end the first.
            if user not in added:
                added[user] = _seat(teacher, course, user, role, token)
        audit.record(teacher, "added_people", course)
    return list(added.values())


def _seat(teacher: User, course: Course, user: User, role: Role, token: str | None) -> Added:
    if role == Role.TEACHER:
        introductions.require_fit_to_teach(user, course)
    elif not (token or introductions.is_fit_for(user, course)):
        token = invitations.take_over(teacher, user)
        if token is None:
            return _offered(teacher, course, user)
    if token is None and invitations.end_if_lapsed(user):
        token = invitations.take_over(teacher, user)
    enrolled = roster().enrol(course, user, role)
    grants.keep_seat(course, user, role)
    seat_offers.open_in(course).filter(student=user).delete()
    return delivered(teacher, course, Added(user, enrolled, token))


def _offered(teacher: User, course: Course, student: User) -> Added:
    token = seat_offers.offer(teacher, course, student)
    return Added(student, newly_enrolled=False, token=token, must_join=True)


def _yet_to_join(teacher: User, course: Course, user_key: str) -> User | None:
    access.require(Role.TEACHER, teacher, course)
    offers = seat_offers.open_in(course).select_related("student")
    return next((each.student for each in offers if str(each.student.pk) == user_key), None)


def _member(teacher: User, course: Course, user_key: str) -> User:
    for colleague in roster().teachers_in(course.key):
        if str(colleague.pk) == user_key and access.teaches(teacher, course):
            return colleague
    return access.student_for(teacher, course, user_key)


def withdraw(teacher: User, course: Course, user_key: str) -> User:
    """Their hand-ins and grades stay."""
    user = _yet_to_join(teacher, course, user_key) or _member(teacher, course, user_key)
    if user.pk == teacher.pk:
        raise ValidationError(_("You cannot remove yourself. Another teacher of the course can."))
    roster().withdraw(course, user)
    seat_offers.open_in(course).filter(student=user).delete()
    audit.record(teacher, "removed_person", course, user)
    return user


@transaction.atomic
def renew_link(teacher: User, course: Course, user_key: str) -> Added:
    if student := _yet_to_join(teacher, course, user_key):
        return _offered(teacher, course, student)
    user = _member(teacher, course, user_key)
    token = invitations.renew(teacher, user)
    if token is None:
        raise ValidationError(
            _("This account is in use or in other courses. An administrator can set its password.")
        )
    return delivered(teacher, course, Added(user, newly_enrolled=False, token=token))
