"""Sending the notices that are due. Any number of workers may do so at once."""

import logging
import time
from contextlib import closing, suppress
from datetime import timedelta
from smtplib import SMTPAuthenticationError, SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core import mail
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from cies_app.adapter import get_adapter
from cies_app.conf import setting
from cies_app.fault_logging import Explained, describe
from cies_app.models import Notice, Submission
from cies_app.services import access
from cies_app.services.mail.account_letters import account_letter
from cies_app.services.mail.letters import letter_about
from cies_app.services.queue_entries.attempt_rules import open_requests
from cies_app.services.recordings.problems import has_a_fault, needs_a_new_recording
from cies_app.signals import housekeeping

logger = logging.getLogger(__name__)

Kind, State = Notice.Kind, Notice.State

NO_MAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
# After each failed try. One more failure than these is the last.
RETRY_DELAYS = tuple(timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 480, 960))
# Older news is not worth sending, however few tries it has had.
STALE_AFTER = timedelta(days=3)
# How long a notice is one worker's, which is far longer than a try can take.
CLAIM = timedelta(minutes=15)
ANSWER_SECONDS = 20
# Other housekeeping waits meanwhile.
ROUND_SECONDS = 20
MAX_IN_A_ROUND = 200


def is_set_up() -> bool:
    return bool(setting("SITE_URL")) and settings.EMAIL_BACKEND != NO_MAIL_BACKEND


def unsent() -> QuerySet[Notice]:
    """The recent ones whose latest try failed."""
    tried = Notice.objects.filter(state__in=[State.WAITING, State.FAILED]).exclude(error="")
    return tried.filter(not_before__gt=timezone.now() - STALE_AFTER)


@receiver(housekeeping)
def send_due(**_: Any) -> None:
    if not is_set_up():
        return
    waiting = Notice.objects.filter(state=State.WAITING, not_before__lte=timezone.now())
    due = list(waiting.order_by("not_before")[:MAX_IN_A_ROUND])
    if not due:
        return
    stop_at = time.monotonic() + ROUND_SECONDS
    with closing(_Server()) as server:
        for notice in due:
            if time.monotonic() > stop_at or (_claim(notice) and not _try(notice, server)):
                break


class NotConnected(Explained):
    """The site's way into the mail server is at fault, and not a letter."""


class _Server:
    """One connection for a round, opened by its first letter."""

    def __init__(self) -> None:
        self._backend: BaseEmailBackend | None = None

    def send(self, letter: mail.EmailMessage) -> None:
        if self._backend is None:
            try:
                self._backend = mail.get_connection(
                    timeout=settings.EMAIL_TIMEOUT or ANSWER_SECONDS
                )
                self._backend.open()
            except SMTPAuthenticationError as fault:
                cause = f"the mail server refused the user name or password ({fault.smtp_code})"
                raise NotConnected(cause) from fault
            except ValueError as fault:
                # A bad certificate or setting, which must not pass for a bad address.
                raise NotConnected(describe(fault)) from fault
        self._backend.send_messages([letter])

    def close(self) -> None:
        # What the server has accepted is sent, however it says goodbye.
        with suppress(OSError):
            if self._backend:
                self._backend.close()


def _row(notice: Notice) -> QuerySet[Notice]:
    """Empty once another worker has claimed it."""
    return Notice.objects.filter(pk=notice.pk, state=State.WAITING, attempts=notice.attempts)


def _claim(notice: Notice) -> bool:
    # The time too: a worker that read the row during a try must not take it after the failure.
    still_due = _row(notice).filter(not_before__lte=timezone.now())
    notice.attempts += 1
    return bool(still_due.update(attempts=notice.attempts, not_before=timezone.now() + CLAIM))


def _try(notice: Notice, server: _Server) -> bool:
    """False if the server is in no state to take the next one."""
    try:
        if letter := _letter_for(notice):
            server.send(letter)
    except Exception as fault:
        _failed(notice, fault)
        return isinstance(fault, SMTPRecipientsRefused | ValueError)
    _row(notice).update(state=State.SENT if letter else State.DROPPED)
    return True


def _letter_for(notice: Notice) -> mail.EmailMessage | None:
    """None if the notice should no longer go out."""
    submission, recipient = notice.submission, notice.recipient
    address = get_adapter().email_of(recipient)
    if not address or timezone.now() - notice.created_at >= STALE_AFTER:
        return None
    if submission is None:
        return account_letter(notice, address)
    in_sight = access.submissions_of(recipient).filter(pk=submission.pk).exists()
    wanted = in_sight and _still_holds(notice.kind, submission)
    return letter_about(submission, notice, address) if wanted else None


def _still_holds(kind: str, submission: Submission) -> bool:
    """The analysis may have cleared what the quick check found, or a teacher their request."""
    if kind == Kind.REQUESTED:
        return open_requests().filter(pk=submission.pk).exists()
    if kind == Kind.UNUSABLE:
        return needs_a_new_recording(submission) and not submission.request
    if kind == Kind.FLAWED:
        settled = submission.state == Submission.State.RELEASED or needs_a_new_recording(submission)
        return not settled and has_a_fault(submission)
    return True


def _failed(notice: Notice, fault: Exception) -> None:
    cause = describe(fault)
    if _is_final(fault) or notice.attempts > len(RETRY_DELAYS):
        _row(notice).update(state=State.FAILED, error=cause)
        logger.error("Notice %s is given up at try %d: %s", notice.pk, notice.attempts, cause)
    else:
        again_at = timezone.now() + RETRY_DELAYS[notice.attempts - 1]
        _row(notice).update(not_before=again_at, error=cause)
        logger.warning("Notice %s was not sent, and will be tried again: %s", notice.pk, cause)


def _is_final(fault: Exception) -> bool:
    """The address is malformed, or the server says that it will never take it."""
    if isinstance(fault, SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in fault.recipients.values())
    return isinstance(fault, ValueError)
