"""What Active Directory has of its own: the ways to write a name, and an account's end."""

from datetime import UTC, datetime, timedelta

ACCOUNT_NAME, PRINCIPAL_NAME, EXPIRES = "sAMAccountName", "userPrincipalName", "accountExpires"
# Times count steps of 100 nanoseconds from here.
EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
STEPS_IN_A_MICROSECOND = 10


def split_logon_name(name: str) -> tuple[str, str]:
    r"""The account and the domain of DOMAIN\name or name@domain. A bare name has no domain."""
    if "\\" in name:
        domain, _, account = name.partition("\\")
    elif "@" in name:
        account, _, domain = name.rpartition("@")
    else:
        return name, ""
    return account, domain


def dns_domain_of(dn: str) -> str:
    from ldap.dn import str2dn

    labels = [value for (kind, value, _), *_ in str2dn(dn) if kind.lower() == "dc"]
    return ".".join(labels).lower()


def has_expired(expires: int, now: datetime) -> bool:
    """Both 0 and the largest number mean never."""
    return 0 < expires <= (now - EPOCH) // timedelta(microseconds=1) * STEPS_IN_A_MICROSECOND
