"""Whose job is next."""

from django.db.models import QuerySet
from django.utils import timezone

from cies_app.models import Job


def waiting(queue: str) -> QuerySet[Job]:
    kinds = [kind for kind, its_queue in Job.QUEUE_OF.items() if its_queue == queue]
    return Job.objects.filter(state=Job.State.WAITING, kind__in=kinds)


def next_job(queue: str) -> Job | None:
    """First come, first served, except that a person never waits behind a sample."""
    ready = waiting(queue).filter(not_before__lte=timezone.now())
    return ready.order_by("submission__synthetic", "pk").first()


def admit(job: Job) -> bool:
    """Asked in the transaction that starts the job, before it is marked as running."""
    return True
