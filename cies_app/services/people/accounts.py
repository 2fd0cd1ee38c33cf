"""Finding the account of a person on a list, or creating it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import TeachingUnit
from cies_app.services import units
from cies_app.services.directory import rostering
from cies_app.services.enrolment import outside
from cies_app.services.enrolment.class_list import Person
from cies_app.services.people import links


@dataclass(frozen=True)
class Added:
    login: str
    # None while they wait for an administrator.
    user: User | None
    newly_enrolled: bool = False
    # Of an account that was made just now.
    link: links.Link | None = None


def looked_up(persons: Sequence[Person]) -> list[tuple[Person, User | None]]:
    """Call it before a transaction, since it may wait for the directory."""
    known = rostering.accounts_of([person.login for person in persons], account_of)
    return [(person, known[person.login]) for person in persons]


def account_for(
    administrator: User, unit: TeachingUnit, person: Person, known: User | None
) -> tuple[User, links.Link | None]:
    """With its link, if the account had to be made."""
    units.require_administrator(administrator, unit)
    # An earlier line of the same list may have made it.
    if user := known or account_of(person.login):
        return user, None
    user = new_account(person)
    user.set_unusable_password()
    user.save(force_insert=True)
    return user, links.invite(administrator, unit, user)


def account_of(login: str) -> User | None:
    """Among local accounts alone, so that no other system gets a seat by claiming an address."""
    matches = outside.local_users_called(login)
    if len(matches) > 1:
        raise ValidationError(
            _("Several accounts match %(login)s. Ask an administrator which is meant."),
            params={"login": login},
        )
    return matches[0] if matches else None


def new_account(person: Person) -> User:
    """Unsaved. Raises if it could not be saved."""
    users: User = get_user_model()
    if users._default_manager.filter(**{f"{users.USERNAME_FIELD}__iexact": person.login}).exists():
        raise ValidationError(
            _("An account called %(login)s exists but cannot be added. Ask an administrator."),
            params={"login": person.login},
        )
    return unsaved_account(person)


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
