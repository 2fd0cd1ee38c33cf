"""Who is told of what by email. Each notice is a row in the transaction of what it tells."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver

from cies_app.adapter import User, get_adapter
from cies_app.models import Appeal, Decision, Notice, Submission
from cies_app.services.mail import outbox
from cies_app.services.recordings.problems import has_a_fault, needs_a_new_recording
from cies_app.signals import assessed, grade_released

logger = logging.getLogger(__name__)

Kind = Notice.Kind


@contextmanager
def _never_failing() -> Iterator[None]:
    """No hand-in, grade or appeal is lost for the sake of an email."""
    try:
        with transaction.atomic():
            yield
    except Exception:
        logger.exception("A notice could not be put in the outbox.")


def _is_news(submission: Submission) -> bool:
    return outbox.is_set_up() and submission.is_hand_in and not submission.synthetic


def _notices(submission: Submission, kind: str) -> QuerySet[Notice]:
    return Notice.objects.filter(submission=submission, kind=kind)


def _tell(people: Iterable[User], kind: str, submission: Submission, occasion: int = 0) -> None:
    email_of = get_adapter().email_of
    rows = [
        Notice(recipient=person, submission=submission, kind=kind, occasion=occasion)
        for person in people
        if email_of(person)
    ]
    Notice.objects.bulk_create(rows, ignore_conflicts=True)


def password_forgotten(user: User) -> None:
    # So that an account has one such row, however often somebody asks.
    Notice.objects.filter(recipient=user, kind=Kind.RESET).delete()
    Notice.objects.create(recipient=user, kind=Kind.RESET)


def handed_in(submission: Submission) -> None:
    if _is_news(submission):
        with _never_failing():
            _tell([submission.student], Kind.RECEIPT, submission)


def recording_checked(submission: Submission) -> None:
    """After the quick check, a refusal or an assessment. Only worse news is told again."""
    if _is_news(submission):
        with _never_failing():
            current = Submission.objects.get(pk=submission.pk)
            if needs_a_new_recording(current):
                _tell([current.student], Kind.UNUSABLE, current)
            elif has_a_fault(current) and not _notices(current, Kind.UNUSABLE).exists():
                _tell([current.student], Kind.FLAWED, current)


@receiver(assessed)
def _assessed(submission: Submission, **_: Any) -> None:
    recording_checked(submission)


@receiver(grade_released)
def _released(submission: Submission, decision: Decision, **_: Any) -> None:
    if _is_news(submission):
        with _never_failing():
            told = _notices(submission, Kind.RELEASED).exclude(occasion=decision.pk)
            kind = Kind.CORRECTED if told.exists() else Kind.RELEASED
            _tell([submission.student], kind, submission, decision.pk)


def recording_requested(submission: Submission, event_key: int) -> None:
    if _is_news(submission):
        with _never_failing():
            _tell([submission.student], Kind.REQUESTED, submission, event_key)


def appeal_made(appeal: Appeal) -> None:
    submission = appeal.submission
    if _is_news(submission):
        with _never_failing():
            teachers = get_adapter().teachers_in(submission.assignment.course.key)
            # A host's adapter may name none, but the grade names its giver.
            people = {*teachers, appeal.decision.teacher} - {None}
            _tell(people, Kind.APPEALED, submission, appeal.pk)


def appeal_answered(appeal: Appeal) -> None:
    submission = appeal.submission
    if _is_news(submission):
        with _never_failing():
            _tell([submission.student], Kind.ANSWERED, submission, appeal.pk)
