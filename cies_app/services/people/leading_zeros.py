"""Knowing a student again after a spreadsheet has dropped the leading zeros of their number."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth import get_user_model

from cies_app.adapter import User, get_adapter
from cies_app.services.enrolment.class_list import Person
from cies_app.services.people import accounts
from cies_app.services.shared.text import folded

MAX_DIGITS = 20


def accounts_like(
    person: Person, listed: Collection[str], enrolled: Collection[Any]
) -> dict[User, str]:
    """Theirs under more or fewer zeros, each with its sign-in name.

    `listed` are the roster's sign-in names, and `enrolled` the keys of the course's people.
    """
    if not person.login.isdecimal():
        return {}
    users: User = get_user_model()
    number = person.login.lstrip("0")
    spellings = {number.zfill(width) for width in range(MAX_DIGITS + 1)}
    field = users.USERNAME_FIELD
    held = users._default_manager.filter(**{f"{field}__in": spellings})
    return {
        account: login
        for login in held.values_list(field, flat=True)
        if login not in listed
        and (account := accounts.account_of(login))
        and _is_theirs(account, person, enrolled)
    }


def _is_theirs(account: User, person: Person, enrolled: Collection[Any]) -> bool:
    """007 and 7 may be two people. The names tell, or else being in this course."""
    name = get_adapter().name_of(account)
    if person.name and name != str(account):
        return folded(name) == folded(person.name)
    return account.pk in enrolled
