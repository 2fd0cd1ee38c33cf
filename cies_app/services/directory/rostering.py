"""Whom the names of a class list mean, on a site whose people may come from a directory."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import Invitation
from cies_app.services.directory import admission
from cies_app.services.directory.refusals import NotAdmitted
from cies_app.services.directory.settings import DirectoryOptions, directory_options
from cies_app.services.shared.text import normalised

if TYPE_CHECKING:
    from cies_app.services.directory.ldap_client import Directory, Entry

LOCAL, DIRECTORY = "local:", "directory:"


def accounts_of(
    logins: Iterable[str], find_local: Callable[[str], User | None]
) -> dict[str, User | None]:
    """None for a name that nobody has. Call it outside a transaction: it waits for the network.

    Somebody of the directory gets their account now, tied to their entry. It has no invitation,
    so the teacher never holds a way into it.
    """
    options = directory_options()
    if options is None:
        return {login: find_local(login) for login in logins}
    logins = list(logins)
    entries = {}
    if asked := [login for login in logins if not login.startswith(LOCAL)]:
        with admission.connected(options) as people:
            entries = {login: _entry(people, login) for login in asked}
    return {login: _choose(login, entries.get(login), find_local, options) for login in logins}


def _entry(people: "Directory", login: str) -> "Entry | None":
    name = normalised(login.removeprefix(DIRECTORY))
    # On a class list, wei@example.edu is a mailbox, which need not be that of the account wei.
    return people.find_by_login(name, or_mail="@" in name)


def _choose(
    login: str,
    entry: "Entry | None",
    find_local: Callable[[str], User | None],
    options: DirectoryOptions,
) -> User | None:
    local = None if login.startswith(DIRECTORY) else find_local(login.removeprefix(LOCAL))
    if entry is None or (local and not entry.groups):
        if local is None and login.startswith((LOCAL, DIRECTORY)):
            raise ValidationError(_("No account matches %(login)s."), params={"login": login})
        return local
    if local and not Invitation.objects.filter(user=local, user__last_login=None).exists():
        raise ValidationError(
            _(
                "%(login)s is the name of a local account and of one in the directory. "
                "Write local:%(login)s or directory:%(login)s."
            ),
            params={"login": login},
        )
    try:
        return admission.admit(entry, options)
    except NotAdmitted:
        raise ValidationError(
            _("%(login)s is in the directory but has no access here. Ask an administrator."),
            params={"login": login},
        ) from None
