"""What a host's adapter may ask about a person of the directory."""

from cies_app.adapter import User
from cies_app.services.directory.admission import ACCOUNTS
from cies_app.services.directory.settings import GroupRule, directory_options


def rules_of(user: User) -> list[GroupRule]:
    """For a host's adapter: the rules whose groups held this user at the latest check."""
    options, account = directory_options(), ACCOUNTS.filter(user=user.pk).first()
    if options is None or account is None:
        return []
    return [rule for rule in options.groups if rule.dn in account.groups]
