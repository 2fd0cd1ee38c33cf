"""How the work is going, for whoever runs a unit. It names no student and no file."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from statistics import quantiles
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import Job, Submission, Worker
from cies_app.models.operations.workers import SILENT_AFTER
from cies_app.services import audit, jobs, units
from cies_app.services.administration import readiness
from cies_app.services.mail import outbox

FAILURES_SHOWN = 50
# The time to verdict is that of the latest analyses within this long.
RECENT = timedelta(days=1)
RECENT_ANALYSES = 100

State = Submission.State


@dataclass
class QueueLoad:
    queue: Job.Queue
    waiting: int = 0
    running: int = 0
    # Of the waiting, those whose last attempt met a fault.
    retrying: int = 0
    oldest: datetime | None = None
    workers: int = 0


@dataclass(frozen=True)
class TimeToVerdict:
    """From the hand-in's job to its assessment, waiting included."""

    count: int
    median_seconds: float
    slow_seconds: float


@dataclass(frozen=True)
class WorkerMachine:
    name: str
    processes: list[Worker] = field(default_factory=list)

    @property
    def seen_at(self) -> datetime:
        return min(process.seen_at for process in self.processes)

    @property
    def is_silent(self) -> bool:
        return timezone.now() - self.seen_at > SILENT_AFTER

    @property
    def stage(self) -> str:
        return max(each.get_stage_display() for each in self.processes)


@dataclass(frozen=True)
class Operations:
    queues: list[QueueLoad]
    time_to_verdict: TimeToVerdict | None
    set_aside: list[Job]
    set_aside_count: int
    retrying: list[Job]
    disk_full: bool
    # How many letters have not gone out, by cause.
    unsent_letters: dict[str, int]
    # The machines serve every unit, so they are named to the site's administrators alone.
    machines: list[WorkerMachine] | None

    @property
    def unattended(self) -> list[QueueLoad]:
        return [load for load in self.queues if load.waiting and not load.workers]


def _runs_the_site(user: User) -> bool:
    return bool(user.is_active and getattr(user, "is_superuser", False))


def _jobs_of(administrator: User) -> QuerySet[Job]:
    slugs = units.slugs_run_by(administrator)
    if not (slugs or _runs_the_site(administrator)):
        raise Http404
    return Job.objects.filter(course__unit__slug__in=slugs)


def operations_for(administrator: User) -> Operations:
    own = _jobs_of(administrator)
    listed = own.select_related("course__unit", "submission__assignment").defer("plan")
    retrying = listed.filter(state=Job.State.WAITING).exclude(error="")
    return Operations(
        queues=queue_loads(own),
        time_to_verdict=time_to_verdict(own),
        set_aside=list(still_set_aside(listed).order_by("-pk")[:FAILURES_SHOWN]),
        set_aside_count=still_set_aside(own).count(),
        retrying=list(retrying.order_by("-pk")[:FAILURES_SHOWN]),
        disk_full=readiness.lacks_room()
        or own.filter(state=Job.State.WAITING, stage=Job.Stage.DISK_FULL).exists(),
        unsent_letters=_unsent_letters(administrator),
        machines=_machines() if _runs_the_site(administrator) else None,
    )


def _unsent_letters(administrator: User) -> dict[str, int]:
    letters = outbox.unsent()
    if not _runs_the_site(administrator):
        slugs = units.slugs_run_by(administrator)
        letters = letters.filter(submission__assignment__course__unit__slug__in=slugs)
    return dict(letters.values_list("error").annotate(Count("pk")).order_by("error"))


def queue_loads(among: QuerySet[Job]) -> list[QueueLoad]:
    loads = {queue.value: QueueLoad(queue) for queue in Job.Queue}
    waiting = Q(state=Job.State.WAITING)
    kinds = among.filter(state__in=Job.UNFINISHED).values("kind")
    for row in kinds.annotate(
        waiting=Count("pk", filter=waiting),
        # An analysis in blocks has no lease, and is counted by its blocks.
        running=Count("lease_token"),
        retrying=Count("pk", filter=waiting & ~Q(error="")),
        oldest=Min("created_at", filter=waiting),
    ):
        load = loads[Job.QUEUE_OF[row["kind"]]]
        load.waiting += row["waiting"]
        load.running += row["running"]
        load.retrying += row["retrying"]
        load.oldest = min(filter(None, [load.oldest, row["oldest"]]), default=None)
    alive = Worker.objects.filter(seen_at__gt=timezone.now() - SILENT_AFTER)
    for queue, count in alive.values_list("queue").annotate(Count("pk")):
        loads[queue].workers = count
    return list(loads.values())


def time_to_verdict(among: QuerySet[Job]) -> TimeToVerdict | None:
    done = among.filter(kind=Job.Kind.ANALYSE, finished_at__gt=timezone.now() - RECENT)
    latest = done.filter(assessment__isnull=False).order_by("-finished_at")[:RECENT_ANALYSES]
    seconds = [
        (end - start).total_seconds()
        for start, end in latest.values_list("created_at", "finished_at")
    ]
    if not seconds:
        return None
    # A single value has no quantiles.
    tenths = quantiles(seconds * 2 if len(seconds) == 1 else seconds, n=10, method="inclusive")
    return TimeToVerdict(len(seconds), tenths[4], tenths[8])


def still_set_aside(among: QuerySet[Job]) -> QuerySet[Job]:
    """Those that no later job has replaced, and whose result is still wanted."""
    later = Job.objects.filter(
        kind=OuterRef("kind"), point=OuterRef("point"), pk__gt=OuterRef("pk")
    )
    unanalysed = [State.WAITING, State.ANALYSING, State.FAILED]
    wanted = (
        Q(kind=Job.Kind.ANALYSE, submission__state=State.FAILED)
        | Q(kind=Job.Kind.PREVIEW, submission__state__in=unanalysed)
        | Q(kind=Job.Kind.RESCORE, submission__state__in=[State.ASSESSED, State.DECIDED])
        | Q(kind__in=[Job.Kind.PLAYBACK, Job.Kind.REBUILD], submission__original__gt="")
        & ~Q(submission__state=State.REFUSED)
    )
    return among.filter(
        wanted & ~Exists(later.filter(submission=OuterRef("submission")))
        | Q(submission=None) & ~Exists(later.filter(course=OuterRef("course"), submission=None)),
        # Found first, or SQLite goes through every job of the unit.
        pk__in=list(Job.objects.filter(set_aside=True).values_list("pk", flat=True)),
    )


def _machines() -> list[WorkerMachine]:
    processes = defaultdict(list)
    for worker in Worker.objects.order_by("name"):
        processes[worker.name.removesuffix(f"/{worker.queue}")].append(worker)
    return [WorkerMachine(name, found) for name, found in processes.items()]


@transaction.atomic
def retry(administrator: User, job_key: Any) -> None:
    """A new job, with all of its attempts. The old one stays as the record of the fault."""
    own, key = _jobs_of(administrator), str(job_key)
    if not (key.isascii() and key.isdecimal() and len(key) < 20):
        raise Http404
    job = get_object_or_404(own, pk=key)
    # Of two clicks at once, or a teacher's and this one, the second then finds the new job.
    submission = (
        Submission.objects.select_for_update(no_key=True).filter(pk=job.submission_id).first()
    )
    if not still_set_aside(own).filter(pk=job.pk).exists():
        raise ValidationError(_("This job no longer needs another try."), code="conflict")
    if submission is None:
        jobs.enqueue_for_course(job.course, job.kind, job.point)
    else:
        if job.kind == Job.Kind.ANALYSE:
            submission.move_to(State.WAITING)
        jobs.enqueue(submission, job.kind)
    audit.record(administrator, "retried_job", submission or job.course)


def retry_all(administrator: User) -> int:
    """After an outage. Returns how many are tried again."""
    keys = list(
        still_set_aside(_jobs_of(administrator)).order_by("pk").values_list("pk", flat=True)
    )
    retried = 0
    for key in keys:
        # Someone else may have retried or deleted it meanwhile.
        with suppress(ValidationError, Http404):
            retry(administrator, key)
            retried += 1
    return retried
