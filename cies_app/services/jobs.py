"""Asking the workers for something."""

from django.db import transaction
from django.utils.module_loading import import_string
from dramatiq import Broker, Message

from cies_app.conf import setting
from cies_app.models import Job, Submission


@transaction.atomic
def enqueue(submission: Submission, kind: str) -> Job:
    """Add a job in the caller's transaction, unless the same one is already waiting."""
    waiting = Job.objects.filter(submission=submission, kind=kind, state=Job.State.WAITING)
    # Locked, so that no worker starts it before what the caller changed can be read.
    job = waiting.select_for_update().first() or Job.objects.create(
        submission=submission, kind=kind
    )
    # Robust, so that a broker that is down costs no hand-in: the sweeper finds the row.
    transaction.on_commit(lambda: _wake_a_worker(Job.QUEUE_OF[kind].value), robust=True)
    return job


def host_broker() -> Broker | None:
    path = setting("BROKER")
    return import_string(path)() if path else None


def _wake_a_worker(queue: str) -> None:
    if broker := host_broker():
        broker.enqueue(Message(queue_name=queue, actor_name=queue, args=(), kwargs={}, options={}))
