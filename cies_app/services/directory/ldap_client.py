"""Asks the directory about people. The only module that needs the `ldap` extra to be imported.

It uses the searches and group types of django-auth-ldap, but not its backend, which matches
accounts by name, logs names, and reports a directory that is down as "no such person".
"""

import errno
import logging
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import ldap
from django.utils import timezone
from django_auth_ldap.config import LDAPSearch, NestedMemberDNGroupType, PosixGroupType

from cies_app.services.directory.active_directory import (
    ACCOUNT_NAME,
    EXPIRES,
    PRINCIPAL_NAME,
    dns_domain_of,
    has_expired,
    split_logon_name,
)
from cies_app.services.directory.refusals import DirectoryDown
from cies_app.services.directory.settings import DirectoryOptions, plain_dn
from cies_app.services.enrolment.outside import Profile
from cies_app.services.shared.text import normalised

logger = logging.getLogger(__name__)

# Directories differ in how they refuse a wrong password and a locked account.
REFUSED_BIND = (
    ldap.INVALID_CREDENTIALS,
    ldap.INAPPROPRIATE_AUTH,
    ldap.CONSTRAINT_VIOLATION,
    ldap.UNWILLING_TO_PERFORM,
)
NO_ATTRIBUTES = ["1.1"]


@dataclass(frozen=True)
class Entry:
    dn: str
    # The bytes of the id attribute, in hexadecimal.
    subject: str
    login: str
    profile: Profile
    # Of the configured groups, those that hold this person, spelt as in the settings.
    groups: tuple[str, ...]


class _LiteralSearch(LDAPSearch):
    """The library would take a per cent sign in somebody's name for a placeholder."""

    def execute(self, connection: Any) -> Any:
        search = LDAPSearch(self.base_dn, self.scope, "%s", self.attrlist)
        return search.execute(connection, (self.filterstr,), escape=False)


class Directory:
    def __init__(self, options: DirectoryOptions, connection: Any) -> None:
        self._options, self._connection = options, connection

    def find_by_login(self, login: str, *, or_mail: bool = False) -> Entry | None:
        """By any name that a person may type."""
        entry = self.find(self._options.login_attribute, login)
        if entry is None and or_mail and (owners := self._called("mail", login)):
            return self._only(owners, "mail")
        if entry is None and self._options.is_active_directory:
            return self.find_in_domain(login)
        return entry

    def find(self, attribute: str, name: str, *, exact: bool = False) -> Entry | None:
        return self._only(self._called(attribute, name, exact=exact), attribute)

    def find_in_domain(self, logon_name: str) -> Entry | None:
        """By a user principal name, or by an account's name with the domain that it is in."""
        account, domain = split_logon_name(normalised(logon_name))
        if not (account and domain):
            return None
        if "\\" in logon_name:
            found, domain = {}, self._netbios_domains().get(domain, domain)
        else:
            found = self._called(PRINCIPAL_NAME, logon_name)
        namesakes = self._called(ACCOUNT_NAME, account)
        found |= {dn: each for dn, each in namesakes.items() if dns_domain_of(dn) == domain}
        return self._only(found, "logon name")

    def find_again(self, subject: str) -> Entry | None:
        attribute = self._options.id_attribute
        return self._only(self._people(attribute, bytes.fromhex(subject)), attribute)

    def accepts(self, entry: Entry, password: str) -> bool:
        """Call it last: the connection is then no longer the service account's."""
        # A bind without a password is an anonymous one, which many directories allow.
        if not password or "\0" in password:
            return False
        try:
            self._connection.simple_bind_s(entry.dn, password.encode(errors="replace"))
        except REFUSED_BIND:
            return False
        return True

    def _only(self, found: dict[str, Any], key: str) -> Entry | None:
        if len(found) > 1:
            logger.warning("Several entries of the directory have the same %s.", key)
        return self._entry(*found.popitem()) if len(found) == 1 else None

    def _called(self, attribute: str, name: str, *, exact: bool = False) -> dict[str, Any]:
        """A directory matches loosely, and would take look-alikes for the name."""
        spelling = str if exact else normalised
        return {
            dn: attributes
            for dn, attributes in self._people(attribute, name.encode(errors="replace")).items()
            if spelling(name) in map(spelling, _texts(attributes, attribute))
        }

    def _netbios_domains(self) -> dict[str, str]:
        """The DNS name of each domain in the forest, by its short name."""
        context = "configurationNamingContext"
        root = self._connection.read_rootdse_s(attrlist=[context]) or {}
        return {
            normalised(domain["nETBIOSName"][0]): dns_domain_of(domain["nCName"][0])
            for configuration in root.get(context, ())
            for _, domain in _LiteralSearch(
                f"cn=Partitions,{configuration.decode()}",
                ldap.SCOPE_ONELEVEL,
                "(nETBIOSName=*)",
                ["nETBIOSName", "nCName"],
            ).execute(self._connection)
        }

    def _people(self, attribute: str, value: bytes) -> dict[str, Any]:
        """The attributes of each, by distinguished name. An expired account is nobody's."""
        options = self._options
        escaped = "".join(f"\\{byte:02x}" for byte in value)
        wanted = {attribute, options.id_attribute, options.login_attribute}
        found = _LiteralSearch(
            options.user_base,
            ldap.SCOPE_SUBTREE,
            f"(&{options.user_filter}({attribute}={escaped}))",
            [*wanted, "givenName", "sn", "mail", "uid", "gidNumber", EXPIRES],
        ).execute(self._connection)
        return {
            dn: attributes
            for dn, attributes in found
            if not any(has_expired(int(end), timezone.now()) for end in _texts(attributes, EXPIRES))
        }

    def _entry(self, dn: str, attributes: Any) -> Entry:
        options = self._options
        if not attributes.get(options.id_attribute):
            logger.error("The directory does not show CIES the %s.", options.id_attribute)
            raise DirectoryDown
        # The library decodes whatever happens to be UTF-8, a binary GUID too.
        key = attributes[options.id_attribute][0]
        login, given, family, email = (
            next(iter(_texts(attributes, name)), "")
            for name in (options.login_attribute, "givenName", "sn", "mail")
        )
        subject = (key.encode() if isinstance(key, str) else key).hex()
        groups = self._groups(dn, attributes)
        return Entry(dn, subject, normalised(login), Profile(given, family, email), groups)

    def _groups(self, dn: str, attributes: Any) -> tuple[str, ...]:
        options = self._options
        kind, which = NestedMemberDNGroupType(options.group_type), "(objectClass=*)"
        if options.group_type == "posix":
            kind, which = PosixGroupType(), "(objectClass=posixGroup)"
        search = _LiteralSearch(options.group_base, ldap.SCOPE_SUBTREE, which, NO_ATTRIBUTES)
        person = SimpleNamespace(dn=dn, attrs=attributes, connection=self._connection)
        held = {plain_dn(group) for group, _ in kind.user_groups(person, search)}
        return tuple(sorted({rule.dn for rule in options.groups if plain_dn(rule.dn) in held}))


def _texts(attributes: Any, name: str) -> list[str]:
    return [value for value in attributes.get(name, ()) if isinstance(value, str)]


@contextmanager
def connected(options: DirectoryOptions) -> Iterator[Directory]:
    """Any fault is `DirectoryDown`, so that it is never taken for an answer."""
    connection = None
    try:
        connection = _first_that_answers(options)
        yield Directory(options, connection)
    except ldap.LDAPError as error:
        # The server's own words can hold a person's name.
        logger.error(
            "The directory failed with %s. `manage.py cies_directory show` says more.",
            type(error).__name__,
        )
        raise DirectoryDown from error
    finally:
        if connection is not None:
            with suppress(ldap.LDAPError):
                connection.unbind_s()


def _first_that_answers(options: DirectoryOptions) -> Any:
    *others, last = options.url.split()
    for url in others:
        with suppress(ldap.LDAPError):
            return _bound(url, options)
    return _bound(last, options)


def _bound(url: str, options: DirectoryOptions) -> Any:
    """Only when connecting asynchronously does libldap give up on a silent TLS handshake.

    But it then tries just the first address of a name, so a refusal gets a second, plain try.
    """
    try:
        return _connect(url, options, asynchronous=True)
    except ldap.SERVER_DOWN as error:
        if error.args[0].get("errno") == errno.ETIMEDOUT:
            raise
    return _connect(url, options, asynchronous=False)


def _connect(url: str, options: DirectoryOptions, *, asynchronous: bool) -> Any:
    connection = ldap.initialize(url)
    connection.timeout = options.timeout_seconds
    authorities = (
        options.ca_file
        or ldap.get_option(ldap.OPT_X_TLS_CACERTFILE)
        or ssl.get_default_verify_paths().cafile
    )
    for option, value in (
        # Following Active Directory's referrals would bind anonymously to other servers.
        (ldap.OPT_REFERRALS, 0),
        (ldap.OPT_NETWORK_TIMEOUT, options.timeout_seconds),
        (ldap.OPT_TIMEOUT, options.timeout_seconds),
        (ldap.OPT_CONNECT_ASYNC, int(asynchronous)),
        (ldap.OPT_X_TLS_REQUIRE_CERT, ldap.OPT_X_TLS_DEMAND),
        *([(ldap.OPT_X_TLS_CACERTFILE, authorities)] if authorities else []),
        # Last, since it is what puts the others of TLS into effect.
        (ldap.OPT_X_TLS_NEWCTX, 0),
    ):
        connection.set_option(option, value)
    if options.start_tls and not options.is_ldaps:
        connection.start_tls_s()
    connection.simple_bind_s(options.bind_dn, options.bind_password)
    return connection
