"""Asks the directory again about each account, so that a withdrawal reaches open sessions."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from cies_app.models import OutsideAccount
from cies_app.services.directory import admission
from cies_app.services.directory.refusals import DirectoryDown
from cies_app.services.directory.settings import directory_options
from cies_app.services.shared.clock import pull_back
from cies_app.signals import housekeeping

CHECKED_AT_ONCE = 200
# Other housekeeping waits meanwhile.
LONGEST_ROUND = timedelta(seconds=10)
RETRY_AFTER = timedelta(minutes=1)


@receiver(housekeeping)
def recheck(**_: Any) -> None:
    options, now = directory_options(), timezone.now()
    if options is None:
        return
    interval = max(RETRY_AFTER, timedelta(seconds=options.recheck_seconds))
    pull_back(OutsideAccount.objects.all(), "next_check_at", interval)
    due = OutsideAccount.objects.filter(next_check_at__lte=now)
    if not due.exists():
        return
    with transaction.atomic():
        free = due.select_for_update(skip_locked=True).order_by("next_check_at")
        accounts = list(free[:CHECKED_AT_ONCE])
        due.filter(pk__in=[each.pk for each in accounts]).update(next_check_at=now + RETRY_AFTER)
    try:
        with admission.connected(options) as people:
            for account in accounts:
                entry = people.find_again(account.subject)
                # Following an account that was erased meanwhile would make it anew.
                if not OutsideAccount.objects.filter(pk=account.pk).exists():
                    continue
                if entry:
                    admission.follow(entry, options)
                else:
                    admission.apply_groups(account, (), options)
                if timezone.now() > now + LONGEST_ROUND:
                    break
    except DirectoryDown:
        due.update(next_check_at=timezone.now() + RETRY_AFTER)
