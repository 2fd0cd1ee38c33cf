"""One attempt at the next job, and what each way of going wrong means for it."""

import logging
from contextlib import suppress

from django.db import connection
from dramatiq.middleware import Shutdown, TimeLimitExceeded

from cies_app.fault_logging import describe, lacks_room, trace
from cies_app.models import Job
from cies_app.services.administration import readiness
from cies_app.workers.heartbeat import Heartbeat
from cies_app.workers.jobs import (
    assessing,
    content,
    playback,
    previewing,
    spoken_comments,
    training,
)
from cies_app.workers.runtime.engine import Overrun
from cies_app.workers.runtime.files import DamagedOriginal
from cies_app.workers.runtime.leases import Lease, LeaseLost
from cies_app.workers.runtime.storing import discard_strays
from grading.errors import ModelsUnavailable, RefusedRecording

logger = logging.getLogger(__name__)

WORK = {
    Job.Kind.PREVIEW.value: previewing.preview,
    Job.Kind.ANALYSE.value: assessing.analyse,
    Job.Kind.PICTURE_BLOCK.value: assessing.analyse_block,
    Job.Kind.SOUND_BLOCK.value: assessing.analyse_block,
    Job.Kind.GATHER.value: assessing.gather,
    Job.Kind.RESCORE.value: assessing.rescore,
    Job.Kind.REBUILD.value: assessing.rebuild,
    Job.Kind.PLAYBACK.value: playback.prepare_playback,
    Job.Kind.TRAIN.value: training.train,
    Job.Kind.LEARN.value: content.learn,
    Job.Kind.READ_TICKS.value: content.read_ticks,
    Job.Kind.TOPIC.value: content.compare_topic,
    Job.Kind.COMMENT_COPY.value: spoken_comments.copy_comments,
    Job.Kind.TRANSCRIBE.value: spoken_comments.transcribe_comments,
}
STORING_NOTHING = (
    *(Job.Kind.PREVIEW, Job.Kind.TRAIN),
    *(Job.Kind.LEARN, Job.Kind.READ_TICKS, Job.Kind.TOPIC),
)


def attempt_next(queue: str, worker: str) -> None:
    """Raises what is not the job's fault: missing models, an outage or Dramatiq's `Shutdown`."""
    if lease := Lease.on_next(queue, worker):
        with suppress(LeaseLost):
            _attempt(lease)
        if lease.job.kind not in STORING_NOTHING:
            discard_strays(lease.submission)


def _attempt(lease: Lease) -> None:
    try:
        with Heartbeat(lease) as heartbeat:
            WORK[lease.job.kind](lease, heartbeat.report)
    except LeaseLost:
        logger.info("Job %d is no longer this worker's.", lease.job.pk)
    except RefusedRecording as refusal:
        lease.refuse(refusal.cause)
    except (Overrun, DamagedOriginal) as lasting:
        lease.set_aside(describe(lasting))
    except (ModelsUnavailable, Shutdown):
        lease.hand_back()
        raise
    except (Exception, TimeLimitExceeded) as fault:
        if not connection.in_atomic_block:
            # The fault may have been this connection's end.
            connection.close()
        if readiness.unreachable():
            # An outage would otherwise set each waiting job aside in turn.
            lease.hand_back()
            raise
        logger.error("Job %d met a fault.\n%s", lease.job.pk, trace(fault))
        if lacks_room(fault) or readiness.lacks_room():
            lease.postpone(describe(fault))
        else:
            lease.fail(describe(fault))
