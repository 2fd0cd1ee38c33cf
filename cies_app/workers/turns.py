"""Whose job is next: units take turns, and each stays within its quotas."""

from collections import Counter

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.utils import timezone

from cies_app.models import Job, TeachingUnit, Turn
from cies_app.services.administration import quotas

NEW_ANALYSIS = Q(kind=Job.Kind.ANALYSE)
NOT_HANDED_IN = Q(submission__practice=True) | Q(submission__past_video__isnull=False)
# Within a unit. Samples yield to people, and all else to hand-ins. A new analysis yields to the
# blocks of one under way, and to re-scoring, which takes milliseconds.
LATER = (Q(submission__synthetic=True), NEW_ANALYSIS, NOT_HANDED_IN)


def waiting(queue: str) -> QuerySet[Job]:
    kinds = [kind for kind, its_queue in Job.QUEUE_OF.items() if its_queue == queue]
    return Job.objects.filter(state=Job.State.WAITING, kind__in=kinds)


def next_job(queue: str) -> Job | None:
    """Of the unit whose last turn is longest ago."""
    ready = waiting(queue).filter(not_before__lte=timezone.now())
    last_turn = Turn.objects.filter(unit=OuterRef("pk"), queue=queue).values("taken_at")
    units = (
        TeachingUnit.objects.filter(Exists(ready.filter(course__unit=OuterRef("pk"))))
        .alias(last_turn=Subquery(last_turn))
        .order_by(F("last_turn").asc(nulls_first=True), "pk")
    )
    ranks = [Case(When(later, then=1), default=0) for later in LATER]
    for unit in units:
        permitted = _within_quotas(ready.filter(course__unit=unit), unit)
        if job := permitted.select_related("course__unit").order_by(*ranks, "pk").first():
            return job
    return None


def admit(job: Job) -> bool:
    """Asked in the transaction that starts the job, before it is marked as running."""
    unit = job.course.unit
    # This write also holds a rival worker back until the job shows as running.
    Turn.objects.bulk_create(
        [Turn(unit=unit, queue=Job.QUEUE_OF[job.kind].value, taken_at=timezone.now())],
        update_conflicts=True,
        update_fields=["taken_at"],
        unique_fields=["unit", "queue"],
    )
    is_new_analysis = job.kind == Job.Kind.ANALYSE
    return not is_new_analysis or _within_quotas(Job.objects.filter(pk=job.pk), unit).exists()


def _within_quotas(jobs: QuerySet[Job], unit: TeachingUnit) -> QuerySet[Job]:
    running = Job.objects.filter(NEW_ANALYSIS, state=Job.State.RUNNING, course__unit=unit)
    permitted = quotas.may_start(
        unit, Counter(running.values_list("submission__student", flat=True))
    )
    if permitted is None:
        return jobs.exclude(NEW_ANALYSIS)
    return jobs.filter(~NEW_ANALYSIS | permitted) if permitted else jobs
