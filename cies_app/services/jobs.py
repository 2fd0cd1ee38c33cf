"""Asking the workers for something."""

from django.db import transaction
from django.utils.module_loading import import_string
from dramatiq import Broker, Message

from cies_app.conf import setting
from cies_app.models import Course, Job, Submission


def enqueue(submission: Submission, kind: str) -> Job:
    """Add a job in the caller's transaction, unless the same one is already waiting."""
    return _enqueue(kind, course=submission.assignment.course, submission=submission)


def enqueue_for_course(course: Course, kind: str) -> Job:
    return _enqueue(kind, course=course, submission=None)


@transaction.atomic
def _enqueue(kind: str, **subject: Course | Submission | None) -> Job:
    waiting = Job.objects.filter(kind=kind, state=Job.State.WAITING, **subject)
    # Locked, so that no worker starts it before what the caller changed can be read.
    job = waiting.select_for_update().first() or Job.objects.create(kind=kind, **subject)
    # Robust, so that a broker that is down costs no hand-in: the sweeper finds the row.
    transaction.on_commit(lambda: _wake_a_worker(Job.QUEUE_OF[kind].value), robust=True)
    return job


def host_broker() -> Broker | None:
    path = setting("BROKER")
    return import_string(path)() if path else None


def _wake_a_worker(queue: str) -> None:
    if broker := host_broker():
        broker.enqueue(Message(queue_name=queue, actor_name=queue, args=(), kwargs={}, options={}))
