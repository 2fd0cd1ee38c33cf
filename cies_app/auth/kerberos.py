"""CIES["KERBEROS"], and who a browser's ticket says that it is."""

import logging
import os
from dataclasses import dataclass
from datetime import timedelta

from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.auth import spnego
from cies_app.conf import setting
from cies_app.services.directory import admission
from cies_app.services.directory.options import Misconfigured, read, require_extra
from cies_app.services.directory.refusals import NotAdmitted, Refusal
from cies_app.services.directory.settings import (
    ACTIVE_DIRECTORY,
    DirectoryOptions,
    directory_options,
)
from cies_app.services.shared import rate_limits

logger = logging.getLogger(__name__)

WHERE = 'CIES["KERBEROS"]'
# Far beyond the five minutes, either way, in which Kerberos accepts an authenticator.
REMEMBERED_FOR = timedelta(hours=1)


@dataclass(frozen=True)
class KerberosOptions:
    keytab: str
    realms: tuple[str, ...]
    # The directory's attribute that holds whole principals, such as "krbPrincipalName".
    principal_attribute: str = ""


class BadTicket(Refusal):
    def __init__(self) -> None:
        super().__init__(_("Your computer's ticket was not accepted."), code="bad_ticket")


def kerberos_options() -> KerberosOptions | None:
    if setting("KERBEROS") is None:
        return None
    require_extra("kerberos", "gssapi")
    options = read(KerberosOptions, setting("KERBEROS"), WHERE)
    if setting("LDAP") is None:
        fix = 'Set CIES["LDAP"] too: its groups say who may enter.'
        raise Misconfigured(f"{WHERE} is set without a directory.", fix)
    if len(options.realms) > 1 and not options.principal_attribute:
        raise Misconfigured(
            f"{WHERE} has several realms, in which one name can be two people.",
            'Set "principal_attribute", such as "krbPrincipalName" or "userPrincipalName".',
        )
    if not os.access(options.keytab, os.R_OK):
        fix = "Name a keytab with the key of HTTP/your.host, which the site's user can read."
        raise Misconfigured(f'{WHERE}["keytab"] cannot be read.', fix)
    return options


def sign_in(token: bytes, options: KerberosOptions) -> tuple[User, bytes | None]:
    """The user, and the answer that proves this site to their browser."""
    principal, answer = _accept(token, options)
    name, _at, realm = principal.rpartition("@")
    # "wei/admin" and "HTTP/host" are no people, and a backslash escapes a separator.
    if realm not in options.realms or set(name) & set("/\\@"):
        logger.warning("A ticket was refused: it is not a person's from an allowed realm.")
        raise BadTicket
    ldap = directory_options()
    assert isinstance(ldap, DirectoryOptions)
    attribute = options.principal_attribute
    with admission.connected(ldap) as people:
        entry = people.find(
            attribute or ldap.login_attribute,
            principal if attribute else name,
            # Elsewhere, principals that differ in case are different people.
            exact=ldap.preset != ACTIVE_DIRECTORY,
        )
    if entry is None:
        raise NotAdmitted
    return admission.admit(entry, ldap), answer


def _accept(token: bytes, options: KerberosOptions) -> tuple[str, bytes | None]:
    import gssapi

    try:
        authenticator = spnego.authenticator_in(token)
        key = gssapi.Credentials(usage="accept", store={"keytab": options.keytab})
        context = gssapi.SecurityContext(creds=key, usage="accept")
        answer = context.step(token)
        # Reading `complete` also raises an error that `step` held back.
        if not (context.complete and str(context.target_name).upper().startswith("HTTP/")):
            raise ValueError
        principal = str(context.initiator_name)
    except (ValueError, gssapi.exceptions.GSSError) as error:
        # The library's words can name the person; its code cannot.
        code = getattr(error, "min_code", None)
        logger.warning("A ticket was refused, with Kerberos error %s.", code)
        raise BadTicket from error
    # Kerberos's own replay cache is a file on one machine.
    if not rate_limits.is_first_use(f"kerberos {authenticator.hex()}", REMEMBERED_FOR):
        logger.warning("A ticket was refused: it has been used before.")
        raise BadTicket
    return principal, answer
