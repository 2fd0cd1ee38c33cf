"""Finding the account of a person on a list, or creating it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.auth import outside, rostering
from cies_app.services.enrolment import invitations
from cies_app.services.enrolment.class_list import Person


@dataclass(frozen=True)
class Added:
    user: User
    newly_enrolled: bool
    # Of a link to pass on. It sets a first password, unless `must_join`.
    token: str | None
    # They are not in the course until they have used the link.
    must_join: bool = False
    # The link goes to their address, and so there is none to pass on.
    mailed: bool = False

    @property
    def path(self) -> str | None:
        page = "cies:seat_offer" if self.must_join else "cies:invitation"
        return self.token and reverse(page, args=[self.token])


def looked_up(persons: Sequence[Person]) -> list[tuple[Person, User | None]]:
    """Call it before a transaction, since it may wait for the directory."""
    known = rostering.accounts_of([person.login for person in persons], account_of)
    return [(person, known[person.login]) for person in persons]


def account_for(inviter: User, person: Person, known: User | None) -> tuple[User, str | None]:
    """With the token of its link, if the account had to be created."""
    # An earlier line of the same list may have created it.
    if user := known or account_of(person.login):
        return user, None
    users: User = get_user_model()
    if users._default_manager.filter(**{f"{users.USERNAME_FIELD}__iexact": person.login}).exists():
        raise ValidationError(
            _("An account called %(login)s exists but cannot be added. Ask an administrator."),
            params={"login": person.login},
        )
    user = unsaved_account(person)
    return user, invitations.create_account(inviter, user)


def fields_holding(login: str) -> list[str]:
    """Those of the user model in which a list's name for somebody may stand."""
    users: User = get_user_model()
    fields = [users.USERNAME_FIELD]
    if "@" in login and users.get_email_field_name() in {f.name for f in users._meta.fields}:
        fields.append(users.get_email_field_name())
    return fields


def account_of(login: str) -> User | None:
    """Among local accounts alone, so that no other system gets a seat by claiming an address."""
    for field in fields_holding(login):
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
