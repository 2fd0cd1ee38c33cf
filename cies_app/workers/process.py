"""A supervised worker process: the same actors on a broker in memory, which the sweeper feeds."""

import os
import signal
import sys
from contextlib import suppress

from dramatiq import Worker
from dramatiq.brokers.stub import StubBroker

from cies_app.models import Job
from cies_app.workers import leases
from cies_app.workers.actors import declare_actors

SWEEP_SECONDS = 0.5
# On a busy machine, a transcode yields to verdicts and pages.
TRANSCODE_NICENESS = 10


def work(name: str, queue: str) -> None:
    """Until standard input closes or SIGTERM comes."""
    worker = f"{name}/{queue}"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if queue == Job.Queue.PLAYBACK and sys.platform != "win32":
            os.nice(TRANSCODE_NICENESS)
        leases.take_over_from(worker)
        broker = StubBroker()
        declare_actors(broker, [queue], worker, SWEEP_SECONDS)
        broker.emit_after("process_boot")
        Worker(broker, worker_threads=1).start()
        # With or without a job, so that the models are loaded before the first hand-in.
        broker.get_actor(queue).send()
        sys.stdin.buffer.read()
    leases.hand_back_all(worker)
