from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from cies_app.adapter import User
from cies_app.models import Invitation, OutsideAccount
from cies_app.services.directory import admission
from cies_app.services.directory.refusals import DirectoryDown
from cies_app.services.directory.settings import directory_options
from cies_app.services.enrolment import outside


class Command(BaseCommand):
    help = "Show what the directory grants somebody, or tie a local account to their entry."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["show", "link"])
        parser.add_argument("login", help="the person's name in the directory")
        parser.add_argument("--account", help="the local account to link, if its name differs")

    def handle(self, *, action: str, login: str, account: str | None, **_: Any) -> None:
        options = directory_options()
        if options is None:
            raise CommandError('CIES["LDAP"] is not set.', returncode=2)
        try:
            with admission.connected(options) as people:
                entry = people.find_by_login(login)
        except DirectoryDown as down:
            cause = down.__cause__ or f"it does not show {options.id_attribute}"
            raise CommandError(f"{options.url}: {cause!r}", returncode=2) from None
        if entry is None:
            raise CommandError(f"{login}: not one entry under {options.user_base}", returncode=2)
        rules = [rule for rule in options.groups if rule.dn in entry.groups]
        self.stdout.write(entry.dn)
        for rule in rules:
            self.stdout.write(f"  {rule.dn}: {rule.role} {rule.unit} {rule.course}".rstrip())
        if not rules:
            raise CommandError(f"{login}: in none of the configured groups", returncode=2)
        if action == "link":
            with transaction.atomic():
                _link(account or login, entry.subject)
                admission.follow(entry, options)
            self.stdout.write(f"{account or login} now signs in through the directory alone.")


def _link(name: str, subject: str) -> None:
    users: User = get_user_model()
    user = outside.local_users().filter(**{users.USERNAME_FIELD: name}).first()
    if user is None:
        raise CommandError(f"{name}: no local account has this name", returncode=2)
    if other := admission.ACCOUNTS.filter(subject=subject).first():
        raise CommandError(
            f"this entry already has the account {other.user.get_username()}; "
            "delete that first if it holds no work",
            returncode=2,
        )
    OutsideAccount.objects.create(user=user, source=OutsideAccount.DIRECTORY, subject=subject)
    Invitation.objects.filter(user=user).delete()
    user.set_unusable_password()
    user.save(update_fields=["password"])
