"""Renews a lease from its own thread, since the work itself can be silent for minutes."""

import logging
import time
from threading import Event, Thread
from typing import Self

from django.db import Error, connection

from cies_app.conf import setting
from cies_app.fault_logging import describe
from cies_app.workers.runtime.leases import Lease, LeaseLost

logger = logging.getLogger(__name__)

# Seldom, since on SQLite each beat takes the write lock from the pages, and most jobs end sooner.
BEAT_SECONDS = 4.0


class Heartbeat:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._progress = 0.0
        self._lost = Event()
        self._ended = Event()
        self._thread = Thread(target=self._beat, name="cies-heartbeat", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.join()

    def report(self, progress: float) -> None:
        """Also stops work whose result could no longer be kept."""
        if self._lost.is_set():
            raise LeaseLost
        self._progress = progress

    def _beat(self) -> None:
        limit = time.monotonic() + setting("MAX_JOB_SECONDS")
        while not self._ended.wait(BEAT_SECONDS):
            if time.monotonic() > limit:
                # Work begun without the broker has no other time limit. The lease then runs out.
                self._lost.set()
                break
            try:
                self._lease.renew(self._progress)
            except LeaseLost:
                self._lost.set()
                break
            except Error as error:
                logger.warning("Job %d missed a heartbeat: %s", self._lease.job.pk, describe(error))
                connection.close()
        connection.close()
