"""The Dramatiq actors, declared on whichever broker is given. A message says only "there is work".

So a message that comes twice does no harm, and the rows, not the broker, decide whose turn it is.
"""

import logging
import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import Any

import dramatiq
from django.db import connection
from dramatiq.middleware import Shutdown

from cies_app.conf import setting
from cies_app.faults import describe, trace
from cies_app.models import Job
from cies_app.workers import files, leases, parts, presence, turns
from cies_app.workers.attempts import attempt_next
from cies_app.workers.chores import keep_house
from cies_app.workers.engine import engine_of
from grading.errors import ModelsUnavailable

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_FETCHES = 60
SECONDS_AFTER_FAULT = 5
PREPARATION = {
    Job.Queue.PREVIEW.value: "cies_app.workers.engine_child:prepare_preview",
    Job.Queue.GRADING.value: "grading:prepare",
    Job.Queue.SOUND.value: "grading:prepare",
}


def declare_actors(
    broker: dramatiq.Broker, queues: Iterable[str], worker: str, sweep_seconds: float
) -> list["Lane"]:
    lanes = [Lane(broker, queue, worker) for queue in queues]
    broker.add_middleware(_Sweeper(lanes, sweep_seconds))
    return lanes


class Lane:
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
        # One worker's trouble holds nothing up while another is at work.
        held_up = self._stage and not self._presence.has_able_colleague()
        leases.explain_wait(self.queue, self._stage if held_up else "")
        self._lookout.look()
        if self._may_hold_a_job and self._busy.acquire(blocking=False):
            try:
                self._take_over()
            finally:
                self._busy.release()
        self._wake_if_needed()

    def _take_over(self) -> None:
        if self._may_hold_a_job:
            leases.take_over_from(self._worker)
            self._may_hold_a_job = False

    def _wake_if_needed(self) -> None:
        if self._is_rested() and not self._busy.locked() and turns.next_job(self.queue):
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
        engine = engine_of(self.queue)
        if self.queue in PREPARATION and not (self._prepared and engine.is_running):
            self._stage, self._prepared = Job.Stage.PREPARING_MODELS, False
            engine.call(PREPARATION[self.queue], patience_seconds=setting("MAX_JOB_SECONDS"))
            self._prepared = True
            logger.info("The %s worker has loaded its models.", self.queue)
        self._stage = ""

    def _shed_torch(self) -> None:
        """Only training needs it, and only the end of its process gives the memory back."""
        if (engine := engine_of(self.queue)).holds_torch:
            engine.stop()
            engine.holds_torch = False
            self._prepare()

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
                    self._shed_torch()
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
        except Exception as fault:
            logger.error("The worker of %s could not reach its jobs.\n%s", self.queue, trace(fault))
            self._resting_until = time.monotonic() + SECONDS_AFTER_FAULT
        finally:
            connection.close()


class _Sweeper(dramatiq.Middleware):
    """Runs in each worker process, and finds what a lost message or a dead worker left behind."""

    def __init__(self, lanes: list[Lane], interval_seconds: float) -> None:
        self._lanes = lanes
        self._interval_seconds = interval_seconds
        self._stopped = Event()

    def after_worker_boot(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        # A worker of the host's other queues would only fill ours with wake-ups.
        if lanes := [lane for lane in self._lanes if lane.queue in worker.consumers]:
            Thread(target=self._sweep, args=[lanes], name="cies-sweeper", daemon=True).start()
        if any(lane.queue == Job.Queue.PREVIEW for lane in lanes):
            keep_house(self._stopped, parts.discard_abandoned, presence.forget_silent)

    def before_worker_shutdown(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        self._stopped.set()

    def _sweep(self, lanes: list[Lane]) -> None:
        latest_fault = ""
        while not self._stopped.wait(self._interval_seconds):
            try:
                for lane in lanes:
                    lane.sweep()
                files.tidy()
                latest_fault = ""
            except Exception as fault:
                # Once for each outage.
                if latest_fault != (latest_fault := describe(fault)):
                    logger.error("The sweep failed, and is tried again: %s", latest_fault)
                connection.close()
        connection.close()
