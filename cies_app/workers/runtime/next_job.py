"""Whose job is next: the first in the order that no quota holds back."""

from collections import Counter

from django.db.models import Exists, OuterRef, Q, QuerySet

from cies_app.models import Job, TeachingUnit
from cies_app.services import quotas
from cies_app.services.jobs import scheduling
from cies_app.services.jobs.scheduling import NEW_ANALYSIS


def startable(queue: str) -> QuerySet[Job]:
    jobs = scheduling.ready(queue)
    if queue == Job.QUEUE_OF[Job.Kind.ANALYSE]:
        asking = Exists(jobs.filter(NEW_ANALYSIS, course__unit=OuterRef("pk")))
        for unit in TeachingUnit.objects.filter(quotas.LIMITS_ANALYSES, asking):
            jobs = _within_quotas(jobs, unit)
    return jobs


def next_job(queue: str) -> Job | None:
    # The key alone, since sorting whole rows is several times slower.
    first = scheduling.in_order(startable(queue), queue).values("pk")[:1]
    return Job.objects.filter(pk__in=first).select_related("course__unit").first()


def admit(job: Job) -> bool:
    """Asked in the transaction that starts the job, before it is marked as running."""
    if job.kind == Job.Kind.ANALYSE:
        # The lock holds a rival worker back until the job shows as running.
        unit = job.course.unit.locked()
        if not _within_quotas(Job.objects.filter(pk=job.pk), unit).exists():
            return False
    scheduling.take_turn(job)
    return True


def _within_quotas(jobs: QuerySet[Job], unit: TeachingUnit) -> QuerySet[Job]:
    analyses = NEW_ANALYSIS & Q(course__unit=unit)
    running = Job.objects.filter(analyses, state=Job.State.RUNNING)
    permitted = quotas.may_start(
        unit, Counter(running.values_list("submission__student", flat=True))
    )
    if permitted is None:
        return jobs.exclude(analyses)
    return jobs.filter(~analyses | permitted) if permitted else jobs
