"""Keeps one worker process alive for each queue.

A process to a queue means that a transcode never delays a verdict, and that a crash is charged to
the one file that caused it.
"""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress

from cies_app.models import Job

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
# A worker that cannot even start is not restarted in a tight loop.
SECONDS_BETWEEN_STARTS = 5
STOP_SECONDS = 10


def supervise(name: str, queues: Iterable[str] = tuple(Job.Queue.values)) -> None:
    """Run the workers until Ctrl-C or SIGTERM."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        workers = []
        for queue in queues:
            workers.append(worker := _WorkerProcess(name, queue))
            stack.callback(worker.stop)
        while True:
            time.sleep(WATCH_SECONDS)
            for worker in workers:
                worker.restart_if_dead()


class _WorkerProcess:
    def __init__(self, name: str, queue: str) -> None:
        self.name = name
        self.queue = queue
        self._start()

    def _start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "cies_app.workers", self.name, self.queue],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # The worker exits when this pipe closes, as it does however this process ends.
            stdin=subprocess.PIPE,
            # Out of reach of the terminal's Ctrl-C, so that it is stopped in order. Not in a
            # session of its own, to which Linux would give a full share of the CPU, however nice.
            process_group=0,
        )
        logger.info("The %s worker is process %d.", self.queue, self.process.pid)

    def restart_if_dead(self) -> None:
        status = self.process.poll()
        if status is not None and time.monotonic() - self.started > SECONDS_BETWEEN_STARTS:
            logger.warning("The %s worker ended with status %d.", self.queue, status)
            self.stop()
            self._start()

    def stop(self) -> None:
        try:
            self.process.communicate(timeout=STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
