"""CIES["LDAP"]: where the directory is, how it is laid out, and what its groups grant."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.validators import validate_slug

from cies_app.conf import setting
from cies_app.services.directory.options import Misconfigured, read, require_choice, require_extra

WHERE = 'CIES["LDAP"]'
ACTIVE_DIRECTORY = "active_directory"
PRESETS: Mapping[str, Mapping[str, str]] = {
    "openldap": {
        "user_filter": "(objectClass=person)",
        "login_attribute": "uid",
        "id_attribute": "entryUUID",
        "group_type": "member",
    },
    ACTIVE_DIRECTORY: {
        # People, but not computers or disabled accounts.
        "user_filter": (
            "(&(objectClass=user)(!(objectClass=computer))"
            "(!(userAccountControl:1.2.840.113556.1.4.803:=2)))"
        ),
        "login_attribute": "sAMAccountName",
        "id_attribute": "objectGUID",
        "group_type": "member",
    },
}
GROUP_TYPES = ("member", "uniqueMember", "posix")
ROLES = ("student", "teacher", "administrator")


@dataclass(frozen=True)
class GroupRule:
    dn: str
    role: str
    unit: str = ""
    # The key in a course's address. With it, the role is in that course and not in the unit.
    course: str = ""


@dataclass(frozen=True)
class DirectoryOptions:
    # Several, with spaces between them, are tried in turn.
    url: str
    user_base: str
    group_base: str
    groups: tuple[GroupRule, ...]
    preset: str = "openldap"
    bind_dn: str = ""
    bind_password: str = field(default="", repr=False)
    ca_file: str = ""
    start_tls: bool = True
    timeout_seconds: int = 5
    recheck_seconds: int = 15 * 60
    user_filter: str = ""
    login_attribute: str = ""
    id_attribute: str = ""
    group_type: str = ""

    @property
    def is_ldaps(self) -> bool:
        return self.url.startswith("ldaps://")

    @property
    def is_active_directory(self) -> bool:
        return self.preset == ACTIVE_DIRECTORY


def directory_options() -> DirectoryOptions | None:
    if setting("LDAP") is None:
        return None
    require_extra("ldap", "django_auth_ldap", "ldap")
    given = read(DirectoryOptions, setting("LDAP"), WHERE)
    require_choice(given.preset, PRESETS, f'{WHERE}["preset"]')
    layout = {key: getattr(given, key) or value for key, value in PRESETS[given.preset].items()}
    options = replace(given, **layout)  # type: ignore[arg-type]
    require_choice(options.group_type, GROUP_TYPES, f'{WHERE}["group_type"]')
    _check_connection(options)
    for name in ("user_base", "group_base"):
        _check_dn(getattr(options, name), f'{WHERE}["{name}"]')
    for number, rule in enumerate(options.groups):
        _check_rule(rule, options.group_base, f'{WHERE}["groups"][{number}]')
    if not (options.user_filter.startswith("(") and options.user_filter.endswith(")")):
        fix = 'Put it in brackets, like "(objectClass=person)".'
        raise Misconfigured(f'{WHERE}["user_filter"] is not a filter.', fix)
    return options


def _check_connection(options: DirectoryOptions) -> None:
    if {url.partition("://")[0] for url in options.url.split()} not in ({"ldap"}, {"ldaps"}):
        raise Misconfigured(
            f'{WHERE}["url"] is not the address of a directory.',
            'Begin it with "ldaps://" or "ldap://", and several all in the same way.',
        )
    if options.bind_dn and not options.bind_password:
        raise Misconfigured(f'{WHERE} has "bind_dn" but no password.', 'Add "bind_password".')
    if options.ca_file and not Path(options.ca_file).is_file():
        raise Misconfigured(
            f'{WHERE}["ca_file"] is not a file.',
            "Name the PEM file of the authority that signed the directory's certificate.",
        )


def _check_dn(dn: str, where: str) -> None:
    from ldap.dn import is_dn

    if not is_dn(dn):
        raise Misconfigured(
            f"{where} is not a distinguished name.", 'Write it like "ou=people,dc=example,dc=edu".'
        )


def plain_dn(dn: str) -> str:
    """The same for all ways of writing it."""
    from ldap.dn import dn2str, str2dn

    return dn2str(str2dn(dn)).lower()


def _check_rule(rule: GroupRule, group_base: str, where: str) -> None:
    _check_dn(rule.dn, f'{where}["dn"]')
    if not f",{plain_dn(rule.dn)}".endswith(f",{plain_dn(group_base)}"):
        fix = 'Make "group_base" a branch that holds all of the groups.'
        raise Misconfigured(f"{where} would never be found.", fix)
    require_choice(rule.role, ROLES[:2] if rule.course else ROLES, f'{where}["role"]')
    try:
        if rule.unit or rule.course or rule.role != "student":
            validate_slug(rule.unit)
        if rule.course:
            UUID(rule.course)
    except ValidationError:
        fix = 'Set "unit" to the slug of a teaching unit, such as "physics".'
        raise Misconfigured(f"{where} names no unit.", fix) from None
    except ValueError:
        fix = 'Copy what follows "courses/" in the address of its page.'
        raise Misconfigured(f'{where}["course"] is not the key of a course.', fix) from None
