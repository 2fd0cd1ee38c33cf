"""Deciding which of two copies of a form is carried out, across threads and machines."""

import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone
from django.utils.crypto import salted_hmac

from cies_app.adapter import User
from cies_app.models import SentForm
from cies_app.signals import housekeeping, student_erased

REMEMBERED_FOR = timedelta(minutes=10)
MAX_WAIT_SECONDS = 50
POLL_SECONDS = 0.1


def claim(sender: User, content: object) -> tuple[SentForm, bool]:
    """The form's row, and whether the caller is to carry it out. A copy waits for the first."""
    fields = {"sender": _hashed(sender.pk), "expires_at": timezone.now() + REMEMBERED_FOR}
    fingerprint, give_up_at = _hashed((sender.pk, content)), time.monotonic() + MAX_WAIT_SECONDS
    while True:
        sent, is_first = SentForm.objects.get_or_create(fields, fingerprint=fingerprint)
        if is_first or sent.location or time.monotonic() > give_up_at:
            return sent, is_first
        time.sleep(POLL_SECONDS)


def finish(sent: SentForm) -> None:
    """Without a `location` it is forgotten, and may be sent again."""
    # A fault here must hide neither the form's outcome nor its own fault.
    with suppress(DatabaseError), transaction.atomic():
        if sent.location:
            # After another form, the same one is meant anew: add, delete, and add again.
            SentForm.objects.filter(sender=sent.sender).exclude(location="").delete()
            sent.save()
        else:
            sent.delete()


def _hashed(value: object) -> str:
    return salted_hmac("cies.sent_forms", ascii(value), algorithm="sha256").hexdigest()


@receiver(student_erased)
@receiver(post_delete, sender=settings.AUTH_USER_MODEL)
def _forget_answers(**_: Any) -> None:
    """Anybody's may name the person, as in "Wei Zhang is no longer in this course"."""
    SentForm.objects.exclude(location="").delete()


@receiver(housekeeping)
def clear_expired(**_: Any) -> None:
    expired = SentForm.objects.filter(expires_at__lte=timezone.now())
    # Asked first, since even a deletion of no row takes SQLite's one write lock.
    if expired.exists():
        expired.delete()
