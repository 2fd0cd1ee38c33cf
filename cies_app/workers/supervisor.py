"""Keeps one worker process alive for each queue.

A process to a queue means that a transcode never delays a verdict, and that a crash is charged to
the one file that caused it. With a GPU, the queues that analyse have several, which share only a
process that runs the backbone.
"""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory

from cies_app.models import Job
from cies_app.workers.runtime import files
from cies_app.workers.runtime.parent_pipe import NEW_PROCESS_GROUP
from grading.runtime.device import SHARED_BACKBONE_SETTING, analyses_at_once

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
# A worker that cannot even start is not restarted in a tight loop.
SECONDS_BETWEEN_STARTS = 5
STOP_SECONDS = 10
ANALYSING = {Job.Queue.GRADING.value, Job.Queue.SOUND.value}


def supervise(name: str, queues: Collection[str] = tuple(Job.Queue.values)) -> None:
    """Run the workers until Ctrl-C or SIGTERM."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        stack.callback(files.clear)
        workers = list(_workers(name, queues, stack))
        for worker in workers:
            worker.start()
            stack.callback(worker.stop)
        while True:
            time.sleep(WATCH_SECONDS)
            for worker in workers:
                worker.restart_if_dead()


def _workers(name: str, queues: Collection[str], stack: ExitStack) -> Iterator["_WorkerProcess"]:
    """The one that others depend on comes first, so that it is stopped last."""
    at_once = analyses_at_once() if ANALYSING.intersection(queues) else 1
    variables = {}
    # Windows has no Unix sockets, so there each worker runs a backbone of its own.
    if sys.platform != "win32" and at_once > 1:
        # In a folder that only this user can enter. Held here, so calls wait out a restart.
        address = f"{stack.enter_context(TemporaryDirectory(prefix='cies-'))}/backbone"
        listener = stack.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(address)
        listener.listen(socket.SOMAXCONN)
        command = ["cies_app.workers.shared_backbone", str(listener.fileno())]
        yield _WorkerProcess("backbone", command, {}, [listener.fileno()])
        variables[SHARED_BACKBONE_SETTING] = address
    names = [name, *(f"{name} ({number})" for number in range(2, at_once + 1))]
    for queue in queues:
        for each in names if queue in ANALYSING else [name]:
            yield _WorkerProcess(queue, ["cies_app.workers", each, queue], variables)


@dataclass
class _WorkerProcess:
    title: str
    module_and_arguments: list[str]
    variables: dict[str, str]
    descriptors: Sequence[int] = ()

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", *self.module_and_arguments],
            env=os.environ | self.variables | {"PYTHONPATH": os.pathsep.join(sys.path)},
            pass_fds=self.descriptors,
            # The worker exits when this pipe closes, as it does however this process ends.
            stdin=subprocess.PIPE,
            # Out of reach of the terminal's Ctrl-C, so that it is stopped in order. Not in a
            # session of its own, to which Linux would give a full share of the CPU, however nice.
            process_group=0,
            creationflags=NEW_PROCESS_GROUP,
        )
        logger.info("The %s worker is process %d.", self.title, self.process.pid)

    def restart_if_dead(self) -> None:
        status = self.process.poll()
        if status is not None and time.monotonic() - self.started > SECONDS_BETWEEN_STARTS:
            logger.warning("The %s worker ended with status %d.", self.title, status)
            self.stop()
            self.start()

    def stop(self) -> None:
        try:
            self.process.communicate(timeout=STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
