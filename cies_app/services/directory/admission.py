"""Gives a person of the directory the account and the roles that their groups call for."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils import timezone

from cies_app.adapter import User
from cies_app.models import Course, OutsideAccount, TeachingUnit
from cies_app.services.directory import erased
from cies_app.services.directory.active_directory import split_logon_name
from cies_app.services.directory.refusals import NotAdmitted
from cies_app.services.directory.settings import DirectoryOptions, GroupRule, directory_options
from cies_app.services.enrolment import grants, outside
from cies_app.services.enrolment.courses import keeps_roster
from cies_app.services.shared.text import normalised

if TYPE_CHECKING:
    from cies_app.services.directory.ldap_client import Directory, Entry

logger = logging.getLogger(__name__)

LONGEST_LOGIN = 255
ACCOUNTS = OutsideAccount.objects.filter(source=OutsideAccount.DIRECTORY).select_related("user")


def connected(options: DirectoryOptions) -> AbstractContextManager["Directory"]:
    from cies_app.services.directory import ldap_client

    return ldap_client.connected(options)


def without_domain(login: str) -> str:
    options = directory_options()
    return split_logon_name(login)[0] if options and options.is_active_directory else login


def sign_in_by_password(
    login: str, password: str, count_guess: Callable[[str], None]
) -> User | None:
    """`count_guess` gets the entry's own name before the password is tried, and may raise."""
    options = directory_options()
    if options is None or not 0 < len(normalised(login)) <= LONGEST_LOGIN:
        return None
    with connected(options) as directory:
        entry = directory.find_by_login(normalised(login))
        if entry is None:
            return None
        count_guess(entry.login)
        if not directory.accepts(entry, password):
            return None
    return admit(entry, options)


def admit(entry: "Entry", options: DirectoryOptions) -> User:
    """The user of this entry, brought up to date, or `NotAdmitted`."""
    if not (entry.groups or ACCOUNTS.filter(subject=entry.subject).exists()):
        raise NotAdmitted
    erased.marks_of(OutsideAccount.DIRECTORY, entry.subject).delete()
    user = follow(entry, options)
    if not (entry.groups and user.is_active):
        raise NotAdmitted
    return user


def follow(entry: "Entry", options: DirectoryOptions) -> User:
    source = OutsideAccount.DIRECTORY
    account = outside.account_of(source, entry.subject, entry.login, entry.profile)
    return apply_groups(account, entry.groups, options)


@transaction.atomic
def apply_groups(
    account: OutsideAccount, groups: tuple[str, ...], options: DirectoryOptions
) -> User:
    account = OutsideAccount.objects.select_for_update().get(pk=account.pk)
    user = account.user
    if not groups and user.is_active:
        # A new unusable password ends their sessions for good, whatever the user model.
        user.set_unusable_password()
        _switch(user, active=False)
        account.withdrawn = True
    elif groups and account.withdrawn:
        _switch(user, active=True)
        account.withdrawn = False
    account.groups = list(groups)
    account.next_check_at = timezone.now() + timedelta(seconds=options.recheck_seconds)
    account.save()
    if keeps_roster():
        marks = erased.marks_of(account.source, account.subject)
        closed = set(marks.values_list("unit__slug", flat=True))
        rules = [rule for rule in options.groups if rule.dn in groups and rule.unit not in closed]
        _grant(user, rules)
    return user


def _switch(user: User, *, active: bool) -> None:
    stored = {field.name for field in user._meta.fields} & {"is_active", "password"}
    if "is_active" in stored:
        user.is_active = active
    user.save(update_fields=stored)


def _grant(user: User, rules: list[GroupRule]) -> None:
    roles = dict.fromkeys(grants.places_granted(user), "")
    for rule in rules:
        if place := _place_of(rule):
            roles[place] = grants.higher(roles.get(place, ""), rule.role)
    for place, role in roles.items():
        grants.grant(user, place, role)


def _place_of(rule: GroupRule) -> grants.Place | None:
    if not rule.course:
        return None if rule.role == "student" else TeachingUnit.with_slug(rule.unit)
    course = Course.objects.filter(pk=rule.course, unit__slug=rule.unit).first()
    if course is None:
        logger.warning("A group's course %s is not in the unit %s.", rule.course, rule.unit)
    return course
