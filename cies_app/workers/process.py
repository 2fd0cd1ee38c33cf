"""A supervised worker process: one queue's actor, on the site's broker or on one in memory."""

import faulthandler
import signal
from contextlib import suppress
from threading import Thread
from typing import Any

from dramatiq import Middleware, Worker
from dramatiq.brokers.stub import StubBroker

from cies_app.conf import setting
from cies_app.models import Job
from cies_app.services.jobs import host_broker
from cies_app.workers.actors import declare_actors
from cies_app.workers.runtime.engine import engine_of, start_no_more
from cies_app.workers.runtime.engine_child import ANALYSIS_NICENESS
from cies_app.workers.runtime.parent_pipe import take_parent_pipe

SWEEP_SECONDS = 0.5
# A broker tells of new work, so the rows need asking less often.
SWEEP_SECONDS_WITH_BROKER = 2
POLL_MILLISECONDS = 250
# On a busy machine engines yield to pages, verdicts to quick checks, and transcodes to verdicts.
# This process keeps its priority, since pages wait for the database locks that it holds.
ENGINE_NICENESS = {
    Job.Queue.PREVIEW.value: 10,
    Job.Queue.GRADING.value: ANALYSIS_NICENESS,
    Job.Queue.SOUND.value: ANALYSIS_NICENESS,
    Job.Queue.PLAYBACK.value: 19,
}


class _Watchdog(Middleware):
    """Ends the process when a job overruns. Dramatiq's time limit cannot stop native code."""

    def before_process_message(self, *_: Any) -> None:
        faulthandler.dump_traceback_later(setting("MAX_JOB_SECONDS"), exit=True)

    def after_process_message(self, *_: Any, **__: Any) -> None:
        faulthandler.cancel_dump_traceback_later()


def work(name: str, queue: str) -> None:
    """Until standard input closes or SIGTERM comes."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), take_parent_pipe() as parent:
        engine_of(queue).niceness = ENGINE_NICENESS[queue]
        broker = host_broker() or StubBroker([])
        broker.add_middleware(_Watchdog())
        sweep_seconds = SWEEP_SECONDS_WITH_BROKER if setting("BROKER") else SWEEP_SECONDS
        [lane] = declare_actors(broker, [queue], name, sweep_seconds)
        worker = Worker(broker, queues={queue}, worker_threads=1, worker_timeout=POLL_MILLISECONDS)
        # A message that a busy worker held in reserve would not wake an idle one.
        worker.queue_prefetch = 1
        worker.start()
        # A small site may never have a sound block, so there those models wait for the first.
        if queue != Job.Queue.SOUND or setting("BROKER"):
            Thread(target=lane.warm_up, name="cies-warm-up", daemon=True).start()
        parent.read()
    lane.retire()
    start_no_more()
