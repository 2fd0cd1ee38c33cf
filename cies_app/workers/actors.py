"""The Dramatiq actors, declared on whichever broker is given. A message says only "there is work".

So a message that comes twice does no harm, and the rows, not the broker, decide whose turn it is.
"""

import logging
import time
from collections.abc import Iterable
from threading import Event, Lock, Thread
from typing import Any

import dramatiq
from django.db import close_old_connections, connection
from dramatiq.middleware import Shutdown

from cies_app.conf import setting
from cies_app.models import Job
from cies_app.signals import housekeeping
from cies_app.workers import leases, turns
from cies_app.workers.attempts import attempt_next
from cies_app.workers.engine import engine_of
from grading.errors import ModelsUnavailable

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_FETCHES = 60
SECONDS_AFTER_FAULT = 5
SECONDS_BETWEEN_CHORES = 10
PREPARATION = {
    Job.Queue.PREVIEW.value: "cies_app.workers.engine_child:prepare_preview",
    Job.Queue.GRADING.value: "grading:prepare",
}


def declare_actors(
    broker: dramatiq.Broker, queues: Iterable[str], worker: str, sweep_seconds: float
) -> None:
    lanes = [_Lane(broker, queue, worker) for queue in queues]
    broker.add_middleware(_Sweeper(lanes, sweep_seconds))


class _Lane:
    """One queue's actor. It does one job at a time, however many threads the worker has."""

    def __init__(self, broker: dramatiq.Broker, queue: str, worker: str) -> None:
        self.queue = queue
        self._worker = worker
        self._busy = Lock()
        self._resting_until = 0.0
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
        leases.explain_wait(self.queue, self._stage)
        self._wake_if_needed()

    def _wake_if_needed(self) -> None:
        if self._is_rested() and not self._busy.locked() and turns.next_job(self.queue):
            self.actor.send()

    def _is_rested(self) -> bool:
        return time.monotonic() >= self._resting_until

    def _prepare(self) -> None:
        """Before a job is taken, so that a long or killed download is not charged to a file."""
        engine = engine_of(self.queue)
        if self.queue in PREPARATION and not (self._prepared and engine.is_running):
            self._stage, self._prepared = Job.Stage.PREPARING_MODELS, False
            engine.call(PREPARATION[self.queue], patience_seconds=setting("MAX_JOB_SECONDS"))
            self._prepared = True
        self._stage = ""

    def _work(self) -> None:
        try:
            if self._is_rested() and self._busy.acquire(blocking=False):
                try:
                    self._prepare()
                    attempt_next(self.queue, self._worker)
                finally:
                    self._busy.release()
                self._wake_if_needed()
        except Shutdown:
            logger.info("The worker of %s handed its job back and stops.", self.queue)
        except ModelsUnavailable as error:
            logger.error("%s Submissions wait, and the fetch is tried again.", error)
            self._stage = Job.Stage.MODELS_UNAVAILABLE
            self._resting_until = time.monotonic() + SECONDS_BETWEEN_FETCHES
        except Exception:
            logger.exception("The worker of %s could not reach its jobs.", self.queue)
            self._resting_until = time.monotonic() + SECONDS_AFTER_FAULT
        finally:
            connection.close()


class _Sweeper(dramatiq.Middleware):
    """Runs in each worker process, and finds what a lost message or a dead worker left behind."""

    def __init__(self, lanes: list[_Lane], interval_seconds: float) -> None:
        self._lanes = lanes
        self._interval_seconds = interval_seconds
        self._stopped = Event()

    def after_worker_boot(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        # A worker of the host's other queues would only fill ours with wake-ups.
        if lanes := [lane for lane in self._lanes if lane.queue in worker.consumers]:
            Thread(target=self._sweep, args=[lanes], name="cies-sweeper", daemon=True).start()
        # In a thread of its own, since hashing a large upload would hold up the wake-ups.
        if any(lane.queue == Job.Queue.PREVIEW for lane in lanes):
            Thread(target=self._keep_house, name="cies-chores", daemon=True).start()

    def before_worker_shutdown(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        self._stopped.set()

    def _sweep(self, lanes: list[_Lane]) -> None:
        while not self._stopped.wait(self._interval_seconds):
            try:
                close_old_connections()
                leases.free_expired()
                for lane in lanes:
                    lane.sweep()
            except Exception:
                logger.exception("The sweep failed; the next one will try again.")
        connection.close()

    def _keep_house(self) -> None:
        while not self._stopped.is_set():
            # Django logs a receiver's fault, and the next round tries again.
            housekeeping.send_robust(None)
            connection.close()
            self._stopped.wait(SECONDS_BETWEEN_CHORES)
