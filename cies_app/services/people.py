"""Adding people to a course and withdrawing them, where CIES keeps the roster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.auth import grants, outside, rostering
from cies_app.models import Course, Invitation
from cies_app.services import access, audit, introductions, invitations
from cies_app.services.class_list import Person, check_size, read_class_list
from cies_app.services.courses import roster
from cies_app.services.standing_rows import searchable_name

PAGE_SIZE = 50
MOST_SORTED_BY_NAME = 1000


@dataclass(frozen=True)
class Member:
    user: User
    role: Role
    # Their account is still unused.
    invited: bool


@dataclass(frozen=True)
class Added:
    user: User
    newly_enrolled: bool
    # For an account that was created just now, and for no other.
    token: str | None


def count_students(teacher: User, course: Course) -> int:
    access.require(Role.TEACHER, teacher, course)
    return get_adapter().students_in(course.key).count()


def members_of(teacher: User, course: Course, page: Any = 1) -> "tuple[list[Member], Page[Any]]":
    """The teachers, and one page of the students."""
    students = page_of_students(teacher, course, page)
    teachers = sorted(roster().teachers_in(course.key), key=searchable_name)
    shown = [(user, Role.TEACHER) for user in teachers] + [(u, Role.STUDENT) for u in students]
    unused = Invitation.objects.filter(
        user__last_login=None, user__in=[user for user, _role in shown]
    )
    invited = set(unused.values_list("user", flat=True))
    return [Member(user, role, user.pk in invited) for user, role in shown], students


def page_of_students(teacher: User, course: Course, number: Any) -> "Page[Any]":
    """Counted first, which spares a very large class one pass."""
    students = access.students_of(teacher, course)
    by_login = Paginator(students.order_by(students.model.USERNAME_FIELD), PAGE_SIZE)
    if by_login.count > MOST_SORTED_BY_NAME:
        return by_login.get_page(number)
    return page_by_name(students, number)


def page_by_name(users: QuerySet[User], number: Any) -> "Page[Any]":
    """Only the adapter knows names, so a very long list goes by sign-in name instead."""
    keys = list(users.order_by().values_list("pk", flat=True)[: MOST_SORTED_BY_NAME + 1])
    if len(keys) > MOST_SORTED_BY_NAME:
        return Paginator(users.order_by(users.model.USERNAME_FIELD), PAGE_SIZE).get_page(number)
    found = users.model._default_manager.filter(pk__in=keys)
    return Paginator(sorted(found, key=searchable_name), PAGE_SIZE).get_page(number)


def add_people(
    teacher: User, course: Course, class_list: str, role: Role = Role.STUDENT
) -> list[Added]:
    """From a list as it is pasted."""
    access.require(Role.TEACHER, teacher, course)
    return enrol_people(teacher, course, read_class_list(class_list), role)


def enrol_people(
    teacher: User, course: Course, persons: Sequence[Person], role: Role = Role.STUDENT
) -> list[Added]:
    """All of them, or nobody. An existing account is enrolled and otherwise left alone."""
    access.require(Role.TEACHER, teacher, course)
    adapter, added = roster(), []
    check_size(len(persons))
    # Before the transaction, since it may wait for the directory.
    accounts = rostering.accounts_of([person.login for person in persons], account_of)
    with transaction.atomic():
        for person in persons:
            known = accounts[person.login]
            user, token = (known, None) if known else account_for(teacher, person)
            if role == Role.TEACHER:
                introductions.require_fit_to_teach(user, course)
            added.append(Added(user, adapter.enrol(course, user, role), token))
            grants.keep_seat(course, user, role)
        audit.record(teacher, "added_people", course)
    return added


def account_for(inviter: User, person: Person) -> tuple[User, str | None]:
    """With the token of its link, if the account had to be created."""
    if user := account_of(person.login):
        return user, None
    users: User = get_user_model()
    if users._default_manager.filter(**{f"{users.USERNAME_FIELD}__iexact": person.login}).exists():
        raise ValidationError(
            _("An account called %(login)s exists but cannot be added. Ask an administrator."),
            params={"login": person.login},
        )
    user = unsaved_account(person)
    return user, invitations.create_account(inviter, user)


def account_of(login: str) -> User | None:
    """Among local accounts alone, so that no other system gets a seat by claiming an address."""
    users: User = get_user_model()
    fields = [users.USERNAME_FIELD]
    if "@" in login and hasattr(users, users.get_email_field_name()):
        fields.append(users.get_email_field_name())
    for field in fields:
        matches = outside.local_users().filter(**{f"{field}__iexact": login})[:2]
        if len(matches) > 1:
            raise ValidationError(
                _("Several accounts match %(login)s. Ask an administrator which is meant."),
                params={"login": login},
            )
        if matches:
            return matches[0]
    return None


def unsaved_account(person: Person) -> User:
    """Raises if the user model does not take these names."""
    users: User = get_user_model()
    user = users()
    first, _space, last = person.name.partition(" ")
    if person.family_name:
        first, last = person.name.removesuffix(person.family_name).strip(), person.family_name
    wanted = {
        "first_name": first,
        "last_name": last,
        users.get_email_field_name(): person.login if "@" in person.login else person.email,
        users.USERNAME_FIELD: person.login,
    }
    fields = {field.name for field in users._meta.fields}
    for name in fields & wanted.keys():
        setattr(user, name, wanted[name])
    try:
        user.clean_fields(exclude=fields - wanted.keys())
    except ValidationError as error:
        raise ValidationError([f"{person.login}: {cause}" for cause in error.messages]) from error
    return user


def _member(teacher: User, course: Course, user_key: str) -> User:
    for colleague in roster().teachers_in(course.key):
        if str(colleague.pk) == user_key and access.teaches(teacher, course):
            return colleague
    return access.student_for(teacher, course, user_key)


def withdraw(teacher: User, course: Course, user_key: str) -> User:
    """Their hand-ins and grades stay."""
    user = _member(teacher, course, user_key)
    if user.pk == teacher.pk:
        raise ValidationError(_("You cannot remove yourself. Another teacher of the course can."))
    roster().withdraw(course, user)
    audit.record(teacher, "removed_person", course, user)
    return user


def renew_link(teacher: User, course: Course, user_key: str) -> Added:
    user = _member(teacher, course, user_key)
    token = invitations.renew(teacher, user)
    if token is None:
        raise ValidationError(
            _("This account is in use or in other courses. An administrator can set its password.")
        )
    return Added(user, newly_enrolled=False, token=token)
