"""Carries released grades to the LMS's gradebook (Assignment and Grade Services)."""

import json
import logging
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.lti import claims
from cies_app.lti.models import Activity, Context, Passback, Trouble
from cies_app.lti.services.connecting import client_for
from cies_app.lti.services.failures import LONGEST_WAIT_SECONDS, ServiceFailed
from cies_app.models import Assignment, OutsideAccount, Submission, TeachingUnit
from cies_app.services.queue_entries.attempt_rules import HAS_THE_GRADE
from cies_app.services.shared.clock import pull_back
from cies_app.signals import grade_changed, housekeeping, student_erased

logger = logging.getLogger(__name__)

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
LEASE = timedelta(minutes=5)
LONGEST_ROUND = timedelta(seconds=10)
# Moodle compares timestamps in whole seconds, and refuses one that is not later than the last.
STAMP_STEP = timedelta(seconds=1)
# A score without points clears the LMS's.
NO_GRADE = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}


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
    if setting("LTI") is None:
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
    outcome: dict[str, Any] = {"due_at": None, "failures": 0, "trouble": ""}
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
        }
    row.filter(version=passback.version).update(**outcome)
    row.update(arrived=passback.arrived, leased_until=None)


def _spare_the_platform(failed: Passback, failure: ServiceFailed) -> None:
    """Or each of its grades would wait for a timeout, and hold up those of other platforms."""
    issuer = Context.objects.filter(course=failed.assignment.course).values("issuer")
    assignments = Assignment.objects.filter(course__lti_context__issuer__in=issuer)
    others = Passback.objects.filter(assignment__in=assignments, due_at__lte=timezone.now())
    others.exclude(pk=failed.pk).update(due_at=failure.next_try(0), trouble=failure.trouble)


def _send(passback: Passback, stamp: datetime) -> None:
    own = Submission.objects.filter(assignment=passback.assignment, student=passback.student)
    submission = own.filter(HAS_THE_GRADE).first()
    context = Context.objects.filter(course=passback.assignment.course).first()
    account = OutsideAccount.objects.filter(user=passback.student).first()
    if not ((submission or passback.taken_back) and context and account):
        return
    score = {
        **(_graded(submission) if submission else NO_GRADE),
        "userId": account.subject,
        "timestamp": stamp.isoformat(timespec="milliseconds"),
    }
    key = submission.decision_id if submission else 0
    failures = []
    for column in _columns(context, passback.assignment):
        if passback.arrived.get(column) != key:
            # A try whose answer is lost may still have changed the column.
            passback.arrived.pop(column, None)
            try:
                _post(context, column, score)
                passback.arrived[column] = key
            except ServiceFailed as failure:
                failures.append(failure)
    if failures:
        raise failures[0]


def _graded(submission: Any) -> dict[str, Any]:
    given, most = submission.decision.as_given.score
    return {
        "scoreGiven": given,
        "scoreMaximum": most,
        "comment": submission.decision.label,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        # Without it, Canvas would take the time of the release for that of the hand-in.
        "submission": {"submittedAt": submission.handed_in_at.isoformat(timespec="milliseconds")},
    }


def _post(context: Context, column: str, score: dict[str, Any]) -> None:
    parts = urlsplit(column)
    url = parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()
    try:
        client_for(context).call(
            SCORE_SCOPE, url, is_post=True, data=json.dumps(score), content_type=SCORE_TYPE
        )
    except ServiceFailed as failure:
        if failure.trouble == Trouble.NOT_FOUND:
            # The activity was deleted. If it is still there, its next launch names it again.
            Activity.objects.filter(context=context, line_item_url=column).update(line_item_url="")
        raise


def _columns(context: Context, assignment: Assignment) -> list[str]:
    """Launches name their columns. That of an activity that nobody has opened is looked up."""
    activities = Activity.objects.filter(assignment=assignment).exclude(line_item_url="")
    columns = set(activities.values_list("line_item_url", flat=True))
    if not columns and context.line_items_url:
        key, parts = str(assignment.pk), urlsplit(context.line_items_url)
        query = "&".join(filter(None, (parts.query, urlencode({"resource_id": key}))))
        url = parts._replace(query=query).geturl()
        for page in client_for(context).pages(COLUMNS_SCOPE, url, COLUMNS_TYPE):
            if not (isinstance(page, list) and all(isinstance(each, dict) for each in page)):
                raise ServiceFailed(Trouble.GARBLED)
            columns |= {claims.text(each, "id") for each in page if each.get("resourceId") == key}
    if not columns:
        raise ServiceFailed(Trouble.NO_COLUMN)
    return sorted(columns)
