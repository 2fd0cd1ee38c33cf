"""Users for whom a directory or an LMS vouches. Each gets a new row, never a local user's."""

import secrets
from dataclasses import dataclass

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from cies_app.adapter import User
from cies_app.models import OutsideAccount

SUFFIX_BYTES = 4


@dataclass(frozen=True)
class Profile:
    given_name: str = ""
    family_name: str = ""
    email: str = ""


def local_users() -> QuerySet[User]:
    return get_user_model()._default_manager.exclude(pk__in=OutsideAccount.objects.values("user"))


def fields_holding(login: str) -> list[str]:
    """Those of the user model in which a list's name for somebody may stand."""
    users: User = get_user_model()
    fields = [users.USERNAME_FIELD]
    if "@" in login and users.get_email_field_name() in {f.name for f in users._meta.fields}:
        fields.append(users.get_email_field_name())
    return fields


def local_users_called(login: str) -> list[User]:
    """By sign-in name or else by address, in any letter case. Two stand for any more."""
    for field in fields_holding(login):
        if matches := list(local_users().filter(**{f"{field}__iexact": login})[:2]):
            return matches
    return []


def account_of(source: str, subject: str, login: str, profile: Profile) -> OutsideAccount:
    """Made if there is none. Its user is called `login` if that name is free."""
    known = OutsideAccount.objects.filter(source=source, subject=subject).select_related("user")
    if account := known.first():
        if changed := _fill(account.user, profile):
            account.user.save(update_fields=changed)
        return account
    try:
        with transaction.atomic():
            user = _new_user(login, profile)
            return OutsideAccount.objects.create(user=user, source=source, subject=subject)
    except IntegrityError:
        # Another request was making the same account.
        if account := known.first():
            return account
        raise


def _new_user(login: str, profile: Profile) -> User:
    users: User = get_user_model()
    field, user = users.USERNAME_FIELD, users()
    by_email = field == users.get_email_field_name()
    name = profile.email if by_email else login
    longest = users._meta.get_field(field).max_length or len(name) + 2 * SUFFIX_BYTES + 1
    taken = users._default_manager.filter(**{f"{field}__iexact": name}).exists()
    if taken or not 0 < len(name) <= longest:
        suffix = secrets.token_hex(SUFFIX_BYTES)
        stem = name[: longest - len(suffix) - 1]
        name = f"{suffix}@accounts.invalid" if by_email else f"{stem}-{suffix}"
    setattr(user, field, name)
    _fill(user, profile)
    user.set_unusable_password()
    user.save(force_insert=True)
    return user


def _fill(user: User, profile: Profile) -> list[str]:
    """Sets the fields that this user model has, and returns those that changed."""
    wanted = {
        "first_name": profile.given_name,
        "last_name": profile.family_name,
        user.get_email_field_name(): _address(profile.email),
    }
    changed = []
    for field in user._meta.fields:
        value = wanted.get(field.name, "").replace("\0", "")[: field.max_length]
        if not value or value == getattr(user, field.name) or field.name == user.USERNAME_FIELD:
            continue
        if field.unique and type(user)._default_manager.filter(**{field.name: value}).exists():
            continue
        setattr(user, field.name, value)
        changed.append(field.name)
    return changed


def _address(email: str) -> str:
    try:
        validate_email(email)
    except ValidationError:
        return ""
    return email
