"""One worker at one queue: it loads the models, takes a job when woken, and outlives faults."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Thread
from typing import Any

import dramatiq
from django.db import connection
from dramatiq.middleware import Shutdown

from cies_app.conf import setting
from cies_app.fault_logging import describe, trace
from cies_app.models import Job
from cies_app.services.administration import readiness
from cies_app.services.jobs import scheduling
from cies_app.workers import presence
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime import leases, next_job
from cies_app.workers.runtime.engine import engine_of
from grading.errors import ModelsUnavailable

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_FETCHES = 60
SECONDS_AFTER_FAULT = 5
PREPARATION = {
    Job.Queue.PREVIEW.value: "cies_app.workers.runtime.engine_child:prepare_preview",
    Job.Queue.GRADING.value: "grading:prepare",
    Job.Queue.SOUND.value: "cies_app.workers.runtime.engine_child:prepare_sound",
}


class _DiskFull(Exception):
    pass


class QueueWorker:
    """One queue's actor. It does one job at a time, however many threads the worker has."""

    def __init__(self, broker: dramatiq.Broker, queue: str, worker: str) -> None:
        self.queue = queue
        self._worker = f"{worker}/{queue}"
        self._presence = presence.Presence(self._worker, queue)
        self._lookout = leases.Lookout()
        # At the start and after a fault, a job may be running in this worker's name.
        self._may_hold_a_job = True
        self._busy = Lock()
        self._resting_until = 0.0
        self._broker_answers = True
        self._prepared = False
        self._stage = ""
        options: dict[str, Any] = {
            # The rows count the attempts.
            "max_retries": 0,
            "time_limit": setting("MAX_JOB_SECONDS") * 1000,
            "notify_shutdown": True,
        }
        self.actor = dramatiq.actor(
            broker=broker,
            actor_name=queue,
            queue_name=queue,
            # Dramatiq rejects the options of middleware that a host has left out.
            **{name: options[name] for name in options.keys() & broker.actor_options},
        )(self._work)

    def sweep(self) -> None:
        self._presence.report(self._stage)
        self._lookout.look()
        if self._may_hold_a_job and self._busy.acquire(blocking=False):
            try:
                self._take_over()
            finally:
                self._busy.release()
        # The one cheap question that an idle site is asked.
        if scheduling.waiting(self.queue).exists():
            self._explain_wait()
            self._wake_if_needed()
        elif self._stage == Job.Stage.DISK_FULL and not readiness.lacks_room():
            self._stage = ""

    def _explain_wait(self) -> None:
        # One worker's trouble holds nothing up while another is at work.
        stage = "" if not self._stage or self._presence.has_able_colleague() else self._stage
        stale = scheduling.waiting(self.queue).exclude(stage=stage)
        # Asked first, since even an update of no row takes SQLite's one write lock.
        if stale.exists():
            stale.update(stage=stage)

    def _take_over(self) -> None:
        if self._may_hold_a_job:
            leases.take_over_from(self._worker)
            self._may_hold_a_job = False

    def _wake_if_needed(self) -> None:
        if (
            self._is_rested()
            and not self._busy.locked()
            and next_job.startable(self.queue).exists()
        ):
            try:
                self.actor.send()
                self._broker_answers = True
            except Exception as fault:
                if self._broker_answers:
                    logger.warning("Work goes on without the broker: %s", describe(fault))
                self._broker_answers = False
                Thread(target=self._work, name="cies-unwoken", daemon=True).start()

    def _is_rested(self) -> bool:
        return time.monotonic() >= self._resting_until

    def _prepare(self) -> None:
        """Before a job is taken, so that a long or killed download is not charged to a file."""
        if readiness.lacks_room():
            raise _DiskFull
        engine = engine_of(self.queue)
        if engine.holds_torch:
            # Only training needs it, and only the end of its process gives the memory back.
            engine.stop()
            engine.holds_torch = False
        if self.queue in PREPARATION and not (self._prepared and engine.is_running):
            self._stage, self._prepared = Job.Stage.PREPARING_MODELS, False
            engine.call(PREPARATION[self.queue], patience_seconds=setting("MAX_JOB_SECONDS"))
            self._prepared = True
            logger.info("The %s worker has loaded its models.", self.queue)
        self._stage = ""

    def warm_up(self) -> None:
        """With or without a job, so that the models are loaded before the first hand-in."""
        with self._surviving_faults(), self._busy:
            self._take_over()
            self._prepare()

    def retire(self) -> None:
        """For a process that is about to end."""
        self._resting_until = math.inf
        with self._surviving_faults():
            leases.hand_back_all(self._worker)
            self._presence.leave()

    def _work(self) -> None:
        with self._surviving_faults():
            if self._is_rested() and self._busy.acquire(blocking=False):
                try:
                    self._take_over()
                    self._prepare()
                    self._may_hold_a_job = True
                    attempt_next(self.queue, self._worker)
                    self._may_hold_a_job = False
                    # For the next job, if this one has ended or burdened the engine.
                    self._prepare()
                finally:
                    self._busy.release()
                self._wake_if_needed()

    @contextmanager
    def _surviving_faults(self) -> Iterator[None]:
        try:
            yield
        except Shutdown:
            logger.info("The worker of %s handed its job back and stops.", self.queue)
        except ModelsUnavailable as error:
            logger.error("%s Submissions wait, and the fetch is tried again.", str(error))
            self._stage = Job.Stage.MODELS_UNAVAILABLE
            self._resting_until = time.monotonic() + SECONDS_BETWEEN_FETCHES
        except _DiskFull:
            if self._stage != Job.Stage.DISK_FULL:
                logger.error("The disk is full, so the jobs of %s wait.", self.queue)
            self._stage = Job.Stage.DISK_FULL
            self._resting_until = time.monotonic() + SECONDS_AFTER_FAULT
        except Exception as fault:
            logger.error("The worker of %s could not reach its jobs.\n%s", self.queue, trace(fault))
            self._resting_until = time.monotonic() + SECONDS_AFTER_FAULT
        finally:
            connection.close()
