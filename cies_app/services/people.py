"""Adding people to a course and withdrawing them, where CIES keeps the roster."""

from dataclasses import dataclass

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Course, Invitation
from cies_app.services import access, invitations
from cies_app.services.class_list import Person, read_class_list
from cies_app.services.courses import roster


@dataclass(frozen=True)
class Member:
    user: User
    role: Role
    # Their account is still unused, and the teacher who is asking created it.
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


def members_of(teacher: User, course: Course) -> list[Member]:
    access.require(Role.TEACHER, teacher, course)
    adapter = roster()
    unused = Invitation.objects.filter(invited_by=teacher, user__last_login=None)
    invited = set(unused.values_list("user", flat=True))
    return [
        Member(user, role, user.pk in invited)
        for role, users in (
            (Role.TEACHER, adapter.teachers_in(course.key)),
            (Role.STUDENT, adapter.students_in(course.key)),
        )
        for user in sorted(users, key=lambda user: adapter.name_of(user).casefold())
    ]


@transaction.atomic
def add_people(
    teacher: User, course: Course, class_list: str, role: Role = Role.STUDENT
) -> list[Added]:
    """All of the list, or nobody. An existing account is enrolled and otherwise left alone."""
    access.require(Role.TEACHER, teacher, course)
    adapter = roster()
    added = []
    for person in read_class_list(class_list):
        user, token = _account_of(person.login), None
        if user is None:
            user = _unsaved_account(person)
            token = invitations.create_account(teacher, user)
        added.append(Added(user, adapter.enrol(course, user, role), token))
    return added


def _account_of(login: str) -> User | None:
    users: User = get_user_model()
    fields = [users.USERNAME_FIELD]
    if "@" in login and hasattr(users, users.get_email_field_name()):
        fields.append(users.get_email_field_name())
    for field in fields:
        matches = users._default_manager.filter(**{f"{field}__iexact": login})[:2]
        if len(matches) > 1:
            raise ValidationError(
                _("Several accounts match %(login)s. Ask an administrator which is meant."),
                params={"login": login},
            )
        if matches:
            return matches[0]
    return None


def _unsaved_account(person: Person) -> User:
    users: User = get_user_model()
    user = users()
    first, _space, last = person.name.partition(" ")
    wanted = {
        "first_name": first,
        "last_name": last,
        users.get_email_field_name(): person.login if "@" in person.login else "",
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
    for member in members_of(teacher, course):
        if str(member.user.pk) == user_key:
            return member.user
    raise Http404


def withdraw(teacher: User, course: Course, user_key: str) -> User:
    """Their hand-ins and grades stay."""
    user = _member(teacher, course, user_key)
    if user.pk == teacher.pk:
        raise ValidationError(_("You cannot remove yourself. Another teacher of the course can."))
    roster().withdraw(course, user)
    return user


def renew_link(teacher: User, course: Course, user_key: str) -> Added:
    user = _member(teacher, course, user_key)
    token = invitations.renew(teacher, user)
    if token is None:
        raise ValidationError(
            _("This account is in use or in other courses. An administrator can set its password.")
        )
    return Added(user, newly_enrolled=False, token=token)
