"""Asking the workers for something."""

import logging
import time
from collections.abc import Collection
from functools import partial
from weakref import WeakKeyDictionary

from django.db import transaction
from django.db.models import QuerySet
from django.utils.module_loading import import_string
from dramatiq import Broker, Message

from cies_app.conf import setting
from cies_app.fault_logging import describe
from cies_app.models import Course, Job, Submission

logger = logging.getLogger(__name__)

# A broker that refuses costs no time. A silent one would hold each hand-in up for its timeouts.
REST_PER_SECOND_LOST = 10

_resting_until: WeakKeyDictionary[Broker, float] = WeakKeyDictionary()


def enqueue(submission: Submission, kind: str) -> Job:
    """Add a job in the caller's transaction, unless the same one is already waiting."""
    return _enqueue(kind, course=submission.assignment.course, submission=submission)


def enqueue_first(submission: Submission, kinds: Collection[str]) -> None:
    """As `enqueue` for each kind, for a submission that the caller's transaction has just made."""
    subject = {"submission": submission, "course": submission.assignment.course}
    Job.objects.bulk_create(Job(kind=kind, **subject) for kind in kinds)
    for kind in kinds:
        wake_on_commit(kind)


def enqueue_for_course(course: Course, kind: str, point: str = "") -> Job:
    return _enqueue(kind, course=course, submission=None, point=point)


def enqueue_for_point(course: Course, key: str) -> Job:
    """So that the course's unticked hand-ins learn from the ticks on that point."""
    return enqueue_for_course(course, Job.Kind.LEARN, key)


@transaction.atomic
def _enqueue(kind: str, **subject: Course | Submission | str | None) -> Job:
    waiting = Job.objects.filter(kind=kind, state=Job.State.WAITING, **subject)
    # Locked, so that no worker starts it before what the caller changed can be read.
    job = waiting.select_for_update(no_key=True).first() or Job.objects.create(kind=kind, **subject)
    wake_on_commit(kind)
    return job


@transaction.atomic
def enqueue_many(submissions: QuerySet[Submission], kind: str) -> int:
    """As `enqueue` for each, with one wake-up. Returns how many submissions there were."""
    courses = dict(submissions.values_list("pk", "assignment__course"))
    waiting = Job.objects.filter(kind=kind, state=Job.State.WAITING, submission__in=submissions)
    served = set(
        waiting.select_for_update(no_key=True).order_by("pk").values_list("submission", flat=True)
    )
    Job.objects.bulk_create(
        Job(kind=kind, submission_id=submission, course_id=course)
        for submission, course in courses.items()
        if submission not in served
    )
    if courses:
        wake_on_commit(kind)
    return len(courses)


def wake_on_commit(kind: str) -> None:
    transaction.on_commit(partial(_wake_a_worker, Job.QUEUE_OF[kind].value))


def host_broker() -> Broker | None:
    path = setting("BROKER")
    return import_string(path)() if path else None


def _wake_a_worker(queue: str) -> None:
    try:
        if broker := host_broker():
            _send_unless_resting(broker, Message(queue, queue, args=(), kwargs={}, options={}))
    except Exception as fault:
        # A broker that is down costs no hand-in: the sweeper finds the row.
        logger.warning("No worker of %s was woken: %s", queue, describe(fault))


def _send_unless_resting(broker: Broker, message: Message) -> None:
    began = time.monotonic()
    if began < _resting_until.get(broker, began):
        return
    try:
        broker.enqueue(message)
    except Exception:
        failed = time.monotonic()
        _resting_until[broker] = failed + REST_PER_SECOND_LOST * (failed - began)
        raise
