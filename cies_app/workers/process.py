"""A supervised worker process: the same actors on a broker in memory, which the sweeper feeds."""

import faulthandler
import os
import signal
import sys
from contextlib import suppress
from typing import Any

from dramatiq import Middleware, Worker
from dramatiq.brokers.stub import StubBroker

from cies_app.conf import setting
from cies_app.models import Job
from cies_app.workers import leases
from cies_app.workers.actors import declare_actors

SWEEP_SECONDS = 0.5
# On a busy machine, a transcode yields to verdicts and pages.
TRANSCODE_NICENESS = 10


class _Watchdog(Middleware):
    """Ends the process when a job overruns. Dramatiq's time limit cannot stop native code."""

    def before_process_message(self, *_: Any) -> None:
        faulthandler.dump_traceback_later(setting("MAX_JOB_SECONDS"), exit=True)

    def after_process_message(self, *_: Any, **__: Any) -> None:
        faulthandler.cancel_dump_traceback_later()


def work(name: str, queue: str) -> None:
    """Until standard input closes or SIGTERM comes."""
    worker = f"{name}/{queue}"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if queue == Job.Queue.PLAYBACK and sys.platform != "win32":
            os.nice(TRANSCODE_NICENESS)
        leases.take_over_from(worker)
        broker = StubBroker([_Watchdog()])
        declare_actors(broker, [queue], worker, SWEEP_SECONDS)
        Worker(broker, worker_threads=1).start()
        # With or without a job, so that the models are loaded before the first hand-in.
        broker.get_actor(queue).send()
        sys.stdin.buffer.read()
    leases.hand_back_all(worker)
