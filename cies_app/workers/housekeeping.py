"""The loop that sends `housekeeping`."""

import logging
from collections.abc import Callable
from threading import Event, Thread

from django.db import connection

from cies_app.fault_logging import trace
from cies_app.signals import housekeeping

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_ROUNDS = 10


def keep_house(stopped: Event, *own_tasks: Callable[[], None]) -> None:
    """In a thread of its own, since hashing a large upload would hold up anything else."""
    Thread(target=_rounds, args=[stopped, own_tasks], name="cies-housekeeping", daemon=True).start()


def _rounds(stopped: Event, own_tasks: tuple[Callable[[], None], ...]) -> None:
    while not stopped.is_set():
        # Django logs a receiver's fault, and the next round tries again.
        housekeeping.send_robust(None)
        for task in own_tasks:
            try:
                task()
            except Exception as fault:
                logger.error("A housekeeping task failed.\n%s", trace(fault))
        connection.close()
        stopped.wait(SECONDS_BETWEEN_ROUNDS)
