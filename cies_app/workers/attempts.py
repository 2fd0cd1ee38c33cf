"""One attempt at the next job, and what each way of going wrong means for it."""

import logging
from contextlib import suppress
from functools import cache

from dramatiq.middleware import Shutdown, TimeLimitExceeded

import grading
from cies_app.models import Job
from cies_app.workers import assessing, leases, playback
from cies_app.workers.heartbeat import Heartbeat
from cies_app.workers.leases import Lease, LeaseLost
from grading.errors import ModelsUnavailable, RefusedRecording

logger = logging.getLogger(__name__)

WORK = {
    Job.Kind.ANALYSE.value: assessing.analyse,
    Job.Kind.RESCORE.value: assessing.rescore,
    Job.Kind.PLAYBACK.value: playback.prepare_playback,
}


def work_once(queue: str, worker: str) -> None:
    """Raises `ModelsUnavailable`, which costs no job an attempt."""
    try:
        if queue == Job.Queue.GRADING:
            # Before a job is taken, so that a long or killed download is not charged to a file.
            _prepare_models()
        if lease := Lease.on_next(queue, worker):
            with suppress(LeaseLost):
                _attempt(lease)
    except ModelsUnavailable:
        _explain_wait(Job.Stage.MODELS_UNAVAILABLE)
        raise


@cache
def _prepare_models() -> None:
    grading.prepare(on_stage=lambda _: _explain_wait(Job.Stage.PREPARING_MODELS))
    _explain_wait("")


def _attempt(lease: Lease) -> None:
    try:
        with Heartbeat(lease) as heartbeat:
            WORK[lease.job.kind](lease, heartbeat.report)
    except LeaseLost:
        logger.info("Job %d is no longer this worker's.", lease.job.pk)
    except RefusedRecording as refusal:
        lease.refuse(refusal.cause)
    except (ModelsUnavailable, Shutdown):
        lease.hand_back()
        raise
    except (Exception, TimeLimitExceeded) as fault:
        logger.exception("Attempt %d at job %d failed.", lease.job.attempts, lease.job.pk)
        lease.fail(f"{type(fault).__name__}: {fault}")


def _explain_wait(stage: str) -> None:
    leases.waiting(Job.Queue.GRADING).exclude(stage=stage).update(stage=stage)
