"""CIES["KERBEROS"], and who a browser's ticket says that it is."""

import logging
import os
from dataclasses import dataclass
from datetime import timedelta

from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.auth import spnego, ticket_faults
from cies_app.conf import setting
from cies_app.services.directory import admission
from cies_app.services.directory.active_directory import PRINCIPAL_NAME
from cies_app.services.directory.options import Misconfigured, read, require_extra
from cies_app.services.directory.refusals import NotAdmitted, Refusal
from cies_app.services.directory.settings import DirectoryOptions, directory_options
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
            'Set "principal_attribute": to "userPrincipalName" with the preset for Active '
            'Directory, or else to one that holds whole principals, such as "krbPrincipalName".',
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
        raise _refused("it is not a person's from an allowed realm")
    ldap = directory_options()
    assert isinstance(ldap, DirectoryOptions)
    attribute = options.principal_attribute
    with admission.connected(ldap) as people:
        if ldap.is_active_directory and attribute.lower() == PRINCIPAL_NAME.lower():
            # A ticket names the account and its domain, whatever that attribute holds.
            entry = people.find_in_domain(principal)
        else:
            entry = people.find(
                attribute or ldap.login_attribute,
                principal if attribute else name,
                # Elsewhere, principals that differ in case are different people.
                exact=not ldap.is_active_directory,
            )
    if entry is None:
        raise NotAdmitted
    return admission.admit(entry, ldap), answer


def _accept(token: bytes, options: KerberosOptions) -> tuple[str, bytes | None]:
    import gssapi

    try:
        authenticator = spnego.authenticator_in(token)
    except ValueError:
        raise _refused(ticket_faults.NOT_KERBEROS) from None
    # HTTP/ on any host. Unnamed, the acceptor is the first entry whose key fits, and a machine's
    # account has the same key as its services.
    acceptor = gssapi.Name("HTTP", gssapi.NameType.hostbased_service)
    try:
        key = gssapi.Credentials(name=acceptor, usage="accept", store={"keytab": options.keytab})
        context = gssapi.SecurityContext(creds=key, usage="accept")
        answer = context.step(token)
        # Reading `complete` also raises an error that `step` held back.
        if not context.complete:
            raise _refused(ticket_faults.NOT_KERBEROS)
        principal = str(context.initiator_name)
    except (ValueError, gssapi.exceptions.GSSError) as error:
        raise _refused(ticket_faults.cause_of(error)) from None
    # Kerberos's own replay cache is a file on one machine.
    if not rate_limits.is_first_use(f"kerberos {authenticator.hex()}", REMEMBERED_FOR):
        raise _refused(ticket_faults.REPLAYED)
    return principal, answer


def _refused(cause: str) -> BadTicket:
    logger.warning("A ticket was refused: %s.", cause)
    return BadTicket()
