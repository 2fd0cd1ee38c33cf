"""The engine in a child process, where a decoder's crash or runaway harms one job and no more."""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Any

import psutil
from django.db import connection

from cies_app.conf import setting
from cies_app.fault_logging import Explained
from cies_app.models import Job
from cies_app.workers.runtime.engine_child import answer_calls

WATCH_SECONDS = 0.2

_starting = Lock()


class EngineCrashed(Explained):
    """The child process ended without an answer."""


class Overrun(Explained):
    """A call took too much memory or time, as it would again."""


class Engine:
    """Starts on first use and stays, so that the models load once. One call at a time."""

    def __init__(self) -> None:
        self.niceness = 0
        self.holds_torch = False
        self._child: Any = None

    @property
    def is_running(self) -> bool:
        return self._child is not None and self._child.is_alive()

    def call(
        self,
        function: str,
        *arguments: Any,
        patience_seconds: float,
        on_progress: Callable[[float], None] | None = None,
        reports_progress: bool = True,
        **options: Any,
    ) -> Any:
        """By dotted name, which spares this process the import. Progress renews the patience.

        `on_progress` is called all the while, also for a function that reports none, and an
        exception from it ends the call.
        """
        if not connection.in_atomic_block:
            # Held through a long call, it could be dead by the end, and the result lost.
            connection.close()
        if not self.is_running:
            self._start()
        try:
            reports = reports_progress and on_progress is not None
            self._pipe.send((function, arguments, options, reports))
            kind, outcome = self._await_outcome(patience_seconds, on_progress)
        except BaseException as error:
            # Also when the job was taken away: the child would go on with it.
            status = self.stop()
            if isinstance(error, EOFError | ConnectionError | psutil.NoSuchProcess):
                raise EngineCrashed(f"{function} ended with status {status}.") from None
            raise
        if kind == "raised":
            raise outcome
        return outcome

    def stop(self) -> int | None:
        child, self._child = self._child, None
        if child is None:
            return None
        child.kill()
        child.join()
        self._pipe.close()
        return child.exitcode

    def _start(self) -> None:
        self.stop()
        # A fork would copy this process's threads' locks and its database connections.
        context = multiprocessing.get_context("spawn")
        self._pipe, its_end = context.Pipe()
        with its_end, _starting:
            child = context.Process(target=answer_calls, args=[its_end, self.niceness], daemon=True)
            child.start()
        self._child = child

    def _await_outcome(
        self, patience_seconds: float, on_progress: Callable[[float], None] | None
    ) -> tuple[str, Any]:
        share, moved_at = 0.0, time.monotonic()
        while True:
            if self._pipe.poll(WATCH_SECONDS):
                kind, value = self._pipe.recv()
                if kind != "progress":
                    return kind, value
                if value > share:
                    share, moved_at = value, time.monotonic()
            if on_progress:
                on_progress(share)
            if time.monotonic() - moved_at > patience_seconds:
                raise Overrun(f"No progress for {patience_seconds:.0f} seconds.")
            with suppress(psutil.ZombieProcess):
                if psutil.Process(self._child.pid).memory_info().rss > setting("MAX_JOB_BYTES"):
                    raise Overrun('It took more memory than CIES["MAX_JOB_BYTES"].')


def start_no_more() -> None:
    """Before this process exits: a child that is left half started would print a traceback."""
    _starting.acquire()


@cache
def engine_of(queue: str) -> Engine:
    return Engine()


def engine_for(job: Job) -> Engine:
    return engine_of(Job.QUEUE_OF[job.kind].value)
