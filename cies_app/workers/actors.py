"""The Dramatiq actors, declared on whichever broker is given. A message says only "there is work".

So a message that comes twice does no harm, and the rows, not the broker, decide whose turn it is.
"""

import logging
import time
from collections.abc import Iterable
from threading import Event, Thread

import dramatiq
from django.db import connection

from cies_app.fault_logging import describe
from cies_app.models import Job
from cies_app.workers import presence, timers
from cies_app.workers.housekeeping import keep_house
from cies_app.workers.jobs import parts, stored_features
from cies_app.workers.queue_worker import QueueWorker
from cies_app.workers.runtime import files

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_TIDYING = 5


def declare_actors(
    broker: dramatiq.Broker, queues: Iterable[str], worker: str, sweep_seconds: float
) -> list[QueueWorker]:
    lanes = [QueueWorker(broker, queue, worker) for queue in queues]
    broker.add_middleware(_Sweeper(lanes, sweep_seconds))
    return lanes


class _Sweeper(dramatiq.Middleware):
    """Runs in each worker process, and finds what a lost message or a dead worker left behind."""

    def __init__(self, lanes: list[QueueWorker], interval_seconds: float) -> None:
        self._lanes = lanes
        self._interval_seconds = interval_seconds
        self._stopped = Event()

    def after_worker_boot(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        # A worker of the host's other queues would only fill ours with wake-ups.
        if lanes := [lane for lane in self._lanes if lane.queue in worker.consumers]:
            Thread(target=self._sweep, args=[lanes], name="cies-sweeper", daemon=True).start()
        if any(lane.queue == Job.Queue.PREVIEW for lane in lanes):
            tasks = (timers.follow_the_clock, parts.discard_abandoned, presence.forget_silent)
            keep_house(self._stopped, *tasks, stored_features.Updater())

    def before_worker_shutdown(self, broker: dramatiq.Broker, worker: dramatiq.Worker) -> None:
        self._stopped.set()

    def _sweep(self, lanes: list[QueueWorker]) -> None:
        latest_fault, tidy_at = "", 0.0
        while not self._stopped.wait(self._interval_seconds):
            try:
                for lane in lanes:
                    lane.sweep()
                if time.monotonic() >= tidy_at:
                    tidy_at = time.monotonic() + SECONDS_BETWEEN_TIDYING
                    files.tidy()
                latest_fault = ""
            except Exception as fault:
                # Once for each outage.
                if latest_fault != (latest_fault := describe(fault)):
                    logger.error("The sweep failed, and is tried again: %s", latest_fault)
                connection.close()
        connection.close()
