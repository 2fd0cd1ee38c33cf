"""Who holds a job. Each change is one conditional UPDATE, so of two rivals exactly one wins."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from cies_app.models import Job, Submission
from cies_app.workers import turns

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 5
# Doubles with each further fault.
FIRST_RETRY_DELAY = timedelta(seconds=5)
WORKER_DIED = "The worker stopped without a word."


class LeaseLost(Exception):
    """The job was given to another worker or deleted, so this one's result must not be kept."""


def explain_wait(queue: str, stage: str) -> None:
    stale = turns.waiting(queue).exclude(stage=stage)
    # Asked first, since even an update of no row takes SQLite's one write lock.
    if stale.exists():
        stale.update(stage=stage)


@dataclass(frozen=True)
class Lease:
    """One attempt at a job. Its token fences off every write of an earlier attempt."""

    job: Job

    @classmethod
    def on_next(cls, queue: str, worker: str) -> Self | None:
        while job := turns.next_job(queue):
            with transaction.atomic():
                won = turns.admit(job) and Job.objects.filter(
                    pk=job.pk, state=Job.State.WAITING, attempts=job.attempts
                ).update(
                    state=Job.State.RUNNING,
                    attempts=F("attempts") + 1,
                    worker=worker,
                    lease_token=uuid.uuid4(),
                    lease_expires_at=timezone.now() + LEASE,
                    stage="",
                )
                if won:
                    job.refresh_from_db()
                    lease = cls(job)
                    lease._show(Submission.State.ANALYSING)
                    return lease
        return None

    def renew(self, progress: float) -> None:
        self._update(lease_expires_at=timezone.now() + LEASE, progress=progress)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """What the block writes is committed with the job's end, or not at all."""
        with transaction.atomic():
            self._end(Job.State.DONE, progress=1, error="")
            yield

    @transaction.atomic
    def refuse(self, cause: str) -> None:
        """The file is at fault, so no further attempt is made."""
        self._end(Job.State.FAILED, error=cause)
        self._show(Submission.State.REFUSED, refusal=cause)

    @transaction.atomic
    def fail(self, error: str, delay: timedelta = FIRST_RETRY_DELAY) -> None:
        """The site is at fault: try again later, or set the job aside after its last attempt."""
        if self.job.attempts < MAX_ATTEMPTS:
            self._wait(
                error=error, not_before=timezone.now() + delay * 2 ** (self.job.attempts - 1)
            )
        else:
            self.set_aside(error)

    @transaction.atomic
    def set_aside(self, error: str) -> None:
        """Until a teacher asks for another try."""
        self._end(Job.State.FAILED, error=error)
        self._show(Submission.State.FAILED)
        logger.error("Job %d is set aside at attempt %d: %s", self.job.pk, self.job.attempts, error)

    @transaction.atomic
    def hand_back(self) -> None:
        """Nothing is wrong with the job, so this attempt does not count."""
        self._wait(attempts=F("attempts") - 1)

    def _wait(self, **fields: Any) -> None:
        self._end(Job.State.WAITING, progress=0, **fields)
        self._show(Submission.State.WAITING)

    def _end(self, state: str, **fields: Any) -> None:
        self._update(state=state, lease_token=None, lease_expires_at=None, **fields)

    def _update(self, **fields: Any) -> None:
        if not Job.objects.filter(pk=self.job.pk, lease_token=self.job.lease_token).update(
            **fields
        ):
            raise LeaseLost

    def _show(self, state: str, **fields: Any) -> None:
        """A submission's state follows its analysis, until it has a verdict or a decision."""
        if self.job.kind == Job.Kind.ANALYSE:
            submission = Submission.objects.select_for_update().get(jobs=self.job)
            if submission.state in (Submission.State.WAITING, Submission.State.ANALYSING):
                submission.move_to(state, **fields)


def hand_back_all(worker: str) -> None:
    """For a worker that is told to stop."""
    for lease in _leases(worker=worker):
        with suppress(LeaseLost):
            lease.hand_back()


def take_over_from(worker: str) -> None:
    """For a worker that starts: whoever had its name before is dead, whatever the lease says."""
    _charge_deaths(_leases(worker=worker))


def free_expired() -> None:
    _charge_deaths(_leases(lease_expires_at__lt=timezone.now()))


def _leases(**conditions: Any) -> list[Lease]:
    return [Lease(job) for job in Job.objects.filter(state=Job.State.RUNNING, **conditions)]


def _charge_deaths(leases: list[Lease]) -> None:
    for lease in leases:
        with suppress(LeaseLost):
            lease.fail(WORKER_DIED, delay=timedelta(0))
