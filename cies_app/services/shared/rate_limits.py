"""Rate limits, counted in the database so that they hold across processes and machines."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from cies_app.conf import setting
from cies_app.models import RateCount
from cies_app.signals import housekeeping

# (times, in so many seconds). Signing in counts failures alone.
LIMITS: Mapping[str, tuple[int, int]] = {
    # At one account, from one address or from one browser that has signed in to it before.
    "sign_in": (10, 300),
    # At one account, from all unknown browsers, and apart from all known ones.
    "sign_in_account": (50, 300),
    # From one address, which can be a whole campus.
    "sign_in_address": (1000, 300),
    # Requests for a link to a new password: for one email address, whether an account has it or
    # not, and from one network address.
    "reset": (3, 3600),
    "reset_address": (200, 3600),
    # Further copies of one person's invitation.
    "invitation": (5, 3600),
    # Uploads that one person starts. Sending and resuming are free.
    "upload": (120, 600),
    "api": (600, 60),
    # Gradebooks and reports that one person downloads.
    "sheet": (120, 600),
    # Copies of a student's data, videos and all.
    "archive": (30, 3600),
}
CLEARED_AT_ONCE = 500


class RateLimited(ValidationError):
    def __init__(self, retry_after: int) -> None:
        minutes = math.ceil(retry_after / 60)
        message = ngettext(
            "There have been too many attempts. Try again in %(minutes)d minute.",
            "There have been too many attempts. Try again in %(minutes)d minutes.",
            minutes,
        )
        super().__init__(message, code="too_many", params={"minutes": minutes})
        self.retry_after = retry_after
        self.headers = {"Retry-After": str(retry_after)}


@dataclass(frozen=True)
class Spent:
    # The key of each count, and the end of the period that it was counted in.
    periods: tuple[tuple[str, datetime], ...]

    def refund(self) -> None:
        for key, ends_at in self.periods:
            counted = RateCount.objects.filter(key=key, ends_at=ends_at, count__gt=0)
            counted.update(count=F("count") - 1)


def spend(limit: str, who: object) -> Spent:
    """Count one use by `who`, such as a user's key, or raise `RateLimited`."""
    return spend_each({limit: who})


@transaction.atomic
def spend_each(spenders: Mapping[str, object]) -> Spent:
    """One use of each limit, or of none: a refusal costs nothing and never prolongs a wait."""
    limits = {**LIMITS, **setting("RATE_LIMITS")}
    counts, waits = [], []
    # In one order, so that no two requests wait for each other's rows.
    for name in sorted(name for name in spenders if limits[name]):
        times, seconds = limits[name]
        counted = _locked_count(f"{name}:{spenders[name]}", period := timedelta(seconds=seconds))
        if counted.ends_at > (latest := timezone.now() + period):
            # The clock has stepped back, and the wait would be longer by that step.
            counted.count, counted.ends_at = 0, latest
        counts.append(counted)
        if counted.count >= times:
            waits.append((counted.ends_at - timezone.now()).total_seconds())
    if waits:
        raise RateLimited(max(1, math.ceil(max(waits))))
    for counted in counts:
        counted.count += 1
        counted.save(force_update=True)
    return Spent(tuple((counted.key, counted.ends_at) for counted in counts))


@transaction.atomic
def is_first_use(token: str, remembered_for: timedelta) -> bool:
    """True once for each token, on whichever machine it is shown."""
    counted = _locked_count(f"once:{token}", remembered_for)
    counted.count += 1
    counted.save(force_update=True)
    return counted.count == 1


def _locked_count(spender: str, period: timedelta) -> RateCount:
    key = salted_hmac("cies.rates", spender.encode(errors="replace"), algorithm="sha256")
    now = timezone.now()
    counted, _ = RateCount.objects.select_for_update().get_or_create(
        key=key.hexdigest(), defaults={"ends_at": now + period}
    )
    if counted.ends_at <= now:
        counted.count, counted.ends_at = 0, now + period
    return counted


@receiver(housekeeping)
def clear_ended(**_: Any) -> None:
    ended = RateCount.objects.filter(ends_at__lte=timezone.now())
    # Asked first, since even a deletion of no row takes SQLite's one write lock.
    if ended.exists():
        with transaction.atomic():
            idle = ended.select_for_update(skip_locked=True).values_list("key", flat=True)
            RateCount.objects.filter(key__in=list(idle[:CLEARED_AT_ONCE])).delete()
