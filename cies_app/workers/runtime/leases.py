"""Who holds a job. Each change is one conditional UPDATE, so of two rivals exactly one wins."""

import logging
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

from django.db import transaction
from django.db.models import F, Q, Subquery, Sum
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from cies_app.models import Job, Submission
from cies_app.services.jobs import scheduling
from cies_app.services.mail import notices
from cies_app.workers.runtime import next_job
from grading.stored.messages import to_text

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
# Time for a living holder to renew its lease after the database or the machine stood still.
GRACE_SECONDS = 10
MAX_ATTEMPTS = 5
# Doubles with each further fault.
FIRST_RETRY_DELAY = timedelta(seconds=5)
MAX_RETRY_DELAY = FIRST_RETRY_DELAY * 2 ** (MAX_ATTEMPTS - 2)
WORKER_DIED = "The worker stopped without a word."
# One that ends too far ahead was not renewed since the clock stepped back.
EXPIRED = Q(lease_expires_at__lt=Now()) | Q(lease_expires_at__gt=Now() + 2 * LEASE)


class LeaseLost(Exception):
    """The job was given to another worker or deleted, so this one's result must not be kept."""


@dataclass(frozen=True)
class Lease:
    """One attempt at a job. Its token fences off every write of an earlier attempt."""

    job: Job

    @classmethod
    def on_next(cls, queue: str, worker: str) -> Self | None:
        while job := next_job.next_job(queue):
            token = uuid.uuid4()
            cls(job)._start(worker, token)
            held = Job.objects.select_related("submission__assignment__course__unit")
            if won := held.filter(pk=job.pk, lease_token=token).first():
                scheduling.send_student_to_the_back(won)
                return cls(won)
        return None

    @property
    def submission(self) -> Submission:
        assert self.job.submission, "This job is for a whole course."
        return self.job.submission

    @property
    def whole(self) -> Job:
        """The analysis that this job is a part of."""
        assert self.job.parent_id
        if whole := Job.objects.filter(pk=self.job.parent_id).first():
            return whole
        raise LeaseLost

    def renew(self, progress: float) -> None:
        self._update(lease_expires_at=Now() + LEASE, progress=progress)
        self._add_up_progress()

    def hand_to_parts(self, plan: str) -> None:
        """The job goes on running with no holder, until one of its parts ends it."""
        self._end(Job.State.RUNNING, worker="", plan=plan)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """What the block writes is committed with the job's end, or not at all."""
        with transaction.atomic():
            self._end(Job.State.DONE, progress=1, error="", finished_at=timezone.now())
            self._add_up_progress()
            yield

    @transaction.atomic
    def refuse(self, cause: str) -> None:
        """The file is at fault, so no further attempt is made."""
        self._give_up(error=cause)._show(Submission.State.REFUSED, refusal=to_text(cause))
        if self.job.kind == Job.Kind.ANALYSE or self.job.parent_id:
            notices.recording_checked(self.submission)

    @transaction.atomic
    def fail(self, error: str, delay: timedelta = FIRST_RETRY_DELAY) -> None:
        """The site is at fault: try again later, or set the job aside after its last attempt."""
        job = self.job
        if job.attempts < MAX_ATTEMPTS:
            self._wait(error=error, not_before=timezone.now() + delay * 2 ** (job.attempts - 1))
            logger.warning("Attempt %d at job %d failed: %s", job.attempts, job.pk, error)
        else:
            self.set_aside(error)

    @transaction.atomic
    def set_aside(self, error: str) -> None:
        """Until a teacher or an administrator asks for another try."""
        self._give_up(error=error, set_aside=True)._show(Submission.State.FAILED)
        logger.error("Job %d is set aside at attempt %d: %s", self.job.pk, self.job.attempts, error)

    @transaction.atomic
    def hand_back(self) -> None:
        """Nothing is wrong with the job, so this attempt does not count."""
        self._wait(attempts=F("attempts") - 1)

    @transaction.atomic
    def postpone(self, error: str) -> None:
        """As `hand_back`, but jobs that need less room get their turn meanwhile."""
        again_at = timezone.now() + MAX_RETRY_DELAY
        self._wait(attempts=F("attempts") - 1, error=error, not_before=again_at)

    @transaction.atomic
    def _start(self, worker: str, token: uuid.UUID) -> None:
        """Changes no job if a rival came first, or the unit's quota has filled meanwhile."""
        job = self.job
        unclaimed = Job.objects.filter(pk=job.pk, state=Job.State.WAITING, attempts=job.attempts)
        if next_job.admit(job) and unclaimed.update(
            state=Job.State.RUNNING,
            attempts=F("attempts") + 1,
            worker=worker,
            lease_token=token,
            # By the database's clock, since those of the machines may differ.
            lease_expires_at=Now() + LEASE,
            stage="",
        ):
            self._show(Submission.State.ANALYSING)

    def _give_up(self, **fields: Any) -> "Lease":
        """A part takes its analysis with it, and leaves only the finished blocks."""
        self._end(Job.State.FAILED, finished_at=timezone.now(), **fields)
        if not self.job.parent_id:
            return self
        whole = Lease(self.whole)
        Job.objects.filter(parent=whole.job).exclude(state=Job.State.DONE).delete()
        return whole._give_up(attempts=self.job.attempts, **fields)

    def _wait(self, **fields: Any) -> None:
        self._end(Job.State.WAITING, progress=0, **fields)
        self._show(Submission.State.WAITING)

    def _end(self, state: str, **fields: Any) -> None:
        if self.job.parent_id:
            # Parts end one at a time, and always lock their analysis first.
            Job.objects.select_for_update(no_key=True).only("pk").filter(
                pk=self.job.parent_id
            ).first()
        self._update(state=state, lease_token=None, lease_expires_at=None, **fields)

    def _update(self, **fields: Any) -> None:
        held = Job.objects.filter(
            pk=self.job.pk, state=Job.State.RUNNING, lease_token=self.job.lease_token
        )
        if not held.update(**fields):
            raise LeaseLost

    def _add_up_progress(self) -> None:
        if whole := self.job.parent_id:
            parts = Job.objects.filter(parent=whole).values("parent")
            share = parts.annotate(share=Sum(F("weight") * F("progress"))).values("share")
            Job.objects.filter(pk=whole, state=Job.State.RUNNING).update(
                progress=Coalesce(Subquery(share), 0.0)
            )

    def _show(self, state: str, **fields: Any) -> None:
        """A submission's state follows its analysis, until it has a verdict or a decision."""
        if self.job.kind == Job.Kind.ANALYSE:
            submission = Submission.objects.select_for_update(no_key=True).get(
                pk=self.job.serializable_value("submission")
            )
            if submission.state in (Submission.State.WAITING, Submission.State.ANALYSING):
                submission.move_to(state, **fields)


def hand_back_all(worker: str) -> None:
    """For a worker that is told to stop."""
    for lease in _leases(Q(worker=worker)):
        with suppress(LeaseLost):
            lease.hand_back()


def take_over_from(worker: str) -> None:
    """For a worker with no job in hand: whoever holds one in its name is dead."""
    _charge_deaths(_leases(Q(worker=worker)))


def free_expired() -> None:
    """Asked again under a lock: its holder may have been waiting for the database to renew it."""
    unlocked = Job.objects.select_for_update(no_key=True, skip_locked=True).values("pk")
    for lease in _leases(EXPIRED):
        job = lease.job
        with transaction.atomic():
            if (not job.parent_id or unlocked.filter(pk=job.parent_id)) and unlocked.filter(
                EXPIRED, pk=job.pk
            ):
                _charge_deaths([lease])


class Lookout:
    """Frees expired leases, but only after watching for a while without a break.

    When the database or the whole machine stands still, living workers cannot renew either.
    """

    def __init__(self) -> None:
        self._since = self._last = 0.0

    def look(self) -> None:
        """Call it just after the database has answered."""
        # The wall clock, which unlike the monotonic one goes on while a machine sleeps.
        now = time.time()
        if not 0 <= now - self._last < GRACE_SECONDS:
            self._since = now
        self._last = now
        if now - self._since >= GRACE_SECONDS:
            self._since = now
            free_expired()


def _leases(condition: Q) -> list[Lease]:
    running = Job.objects.filter(condition, state=Job.State.RUNNING)
    return [Lease(job) for job in running.select_related("submission")]


def _charge_deaths(leases: list[Lease]) -> None:
    for lease in leases:
        with suppress(LeaseLost):
            lease.fail(WORKER_DIED, delay=timedelta(0))
