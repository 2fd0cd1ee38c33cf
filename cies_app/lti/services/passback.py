"""Carries released grades to the LMS's gradebook (Assignment and Grade Services)."""

import json
import logging
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from cies_app.adapter import User
from cies_app.lti import claims
from cies_app.lti.models import Activity, Context, Passback, Trouble
from cies_app.lti.platforms import is_on
from cies_app.lti.services import columns, scores
from cies_app.lti.services.connecting import client_for
from cies_app.lti.services.failures import LONGEST_WAIT_SECONDS, ServiceFailed
from cies_app.models import Assignment, OutsideAccount, Submission, TeachingUnit
from cies_app.services.queue_entries.attempt_rules import HAS_THE_GRADE
from cies_app.services.shared.clock import pull_back
from cies_app.signals import grade_changed, housekeeping, student_erased

logger = logging.getLogger(__name__)

SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
LEASE = timedelta(minutes=5)
LONGEST_ROUND = timedelta(seconds=10)
# Moodle compares timestamps in whole seconds, and refuses one that is not later than the last.
STAMP_STEP = timedelta(seconds=1)
UNPROCESSABLE = 422


def wake(passbacks: QuerySet[Passback]) -> None:
    """Nothing is sent to a column that has the right grade already."""
    passbacks.update(due_at=timezone.now(), version=F("version") + 1, failures=0)


@receiver(grade_changed)
def _note_grade(
    assignment_id: UUID, student_id: Any, submission: Submission | None, **_: Any
) -> None:
    issuers = Context.objects.filter(course__assignments=assignment_id).values("issuer")
    if OutsideAccount.objects.filter(user=student_id, source__in=issuers).exists():
        owner = {"assignment_id": assignment_id, "student_id": student_id}
        Passback.objects.update_or_create({"taken_back": submission is None}, **owner)
        wake(Passback.objects.filter(**owner))


@receiver(student_erased)
def _forget(unit: TeachingUnit, student: User, **_: Any) -> None:
    Passback.objects.filter(assignment__course__unit=unit, student=student).delete()


@receiver(housekeeping)
def send_due(**_: Any) -> None:
    if not is_on():
        # In a cluster, another machine may have the settings.
        return
    pull_back(Passback.objects.filter(failures=0), "due_at", LEASE)
    pull_back(Passback.objects.all(), "due_at", timedelta(seconds=LONGEST_WAIT_SECONDS))
    pull_back(Passback.objects.exclude(due_at=None), "leased_until", LEASE)
    began = timezone.now()
    free = Passback.objects.filter(Q(leased_until=None) | Q(leased_until__lte=began))
    due = free.filter(due_at__lte=began).order_by("due_at")
    while timezone.now() < began + LONGEST_ROUND and (key := due.values_list("pk").first()):
        if due.filter(pk=key[0]).update(leased_until=timezone.now() + LEASE):
            _try(Passback.objects.get(pk=key[0]))


def _try(passback: Passback) -> None:
    row = Passback.objects.filter(pk=passback.pk)
    # Stamped before the grade is read, so that of two grades the later has the later stamp.
    stamp = timezone.now()
    if passback.stamped_at:
        stamp = max(stamp, passback.stamped_at + STAMP_STEP)
    row.update(stamped_at=stamp)
    outcome: dict[str, Any] = {"due_at": None, "failures": 0, "trouble": "", "reply": ""}
    try:
        _send(passback, stamp)
    except ServiceFailed as failure:
        if failure.trouble != passback.trouble:
            logger.warning("Passback %s has not arrived: %s.", passback.pk, failure.cause)
        if failure.trouble == Trouble.UNREACHABLE:
            _spare_the_platform(passback, failure)
        outcome = {
            "due_at": failure.next_try(passback.failures),
            "failures": passback.failures + 1,
            "trouble": failure.trouble,
            "reply": failure.reply,
        }
    row.filter(version=passback.version).update(**outcome)
    row.update(arrived=passback.arrived, counted=passback.counted, leased_until=None)


def _spare_the_platform(failed: Passback, failure: ServiceFailed) -> None:
    """Or each of its grades would wait for a timeout, and hold up those of other platforms."""
    issuer = Context.objects.filter(course=failed.assignment.course).values("issuer")
    assignments = Assignment.objects.filter(course__lti_context__issuer__in=issuer)
    others = Passback.objects.filter(assignment__in=assignments, due_at__lte=timezone.now())
    others.exclude(pk=failed.pk).update(
        due_at=failure.next_try(0), trouble=failure.trouble, reply=failure.reply
    )


def _send(passback: Passback, stamp: datetime) -> None:
    own = Submission.objects.filter(assignment=passback.assignment, student=passback.student)
    submission = own.filter(HAS_THE_GRADE).first()
    context = Context.objects.filter(course=passback.assignment.course).first()
    account = OutsideAccount.objects.filter(user=passback.student).first()
    if not ((submission or passback.taken_back) and context and account):
        return
    envelope = {"userId": account.subject, "timestamp": stamp.isoformat(timespec="milliseconds")}
    failures = []
    for column, pass_fail in columns.taking(context, passback.assignment).items():
        try:
            _fill(passback, context, column, pass_fail, submission, envelope)
        except ServiceFailed as failure:
            failures.append(failure)
    if failures:
        raise failures[0]


def _fill(
    passback: Passback,
    context: Context,
    column: str,
    pass_fail: bool | None,
    submission: Submission | None,
    envelope: scores.Score,
) -> None:
    """A score that Canvas might show as a pass waits until a teacher has said what it gets."""
    score = scores.score_of(submission, pass_fail=bool(pass_fail))
    key = scores.key_of(submission, pass_fail=bool(pass_fail))
    if passback.arrived.get(column) == key:
        return
    waits = context.is_canvas and pass_fail is None and scores.could_pass_wrongly(submission)
    if waits:
        score, key = scores.withheld(score), f"{key} withheld"
    # Taken out first, since a try whose answer is lost may still have changed the column.
    if passback.arrived.pop(column, None) != key:
        _deliver(passback, context, column, submission, score | envelope)
    passback.arrived[column] = key
    if waits:
        raise ServiceFailed(Trouble.UNDECIDED)


def _deliver(
    passback: Passback,
    context: Context,
    column: str,
    submission: Submission | None,
    score: dict[str, Any],
) -> None:
    """Canvas is told of each hand-in once, and so never takes a correction for an attempt."""
    attempt = str(submission.pk) if submission and scores.is_timed(score) else ""
    is_new = attempt not in ("", passback.counted.get(column))
    try:
        _post(context, column, score | scores.as_attempt(is_new))
    except ServiceFailed as failure:
        if not (is_new and failure.status == UNPROCESSABLE):
            raise
        # Canvas may allow no further attempt. It takes the grade all the same.
        _post(context, column, score | scores.as_attempt(False))
    if is_new:
        passback.counted[column] = attempt


def _post(context: Context, column: str, score: dict[str, Any]) -> None:
    parts = urlsplit(column)
    url = parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()
    try:
        client_for(context).call(
            claims.SCORE_SCOPE, url, is_post=True, data=json.dumps(score), content_type=SCORE_TYPE
        )
    except ServiceFailed as failure:
        if failure.trouble == Trouble.NOT_FOUND:
            # The activity was deleted. If it is still there, its next launch names it again.
            Activity.objects.filter(context=context, line_item_url=column).update(line_item_url="")
        raise
