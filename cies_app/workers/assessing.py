"""The jobs that end in an assessment."""

from collections.abc import Callable

from django.core.files.base import ContentFile

import grading
from cies_app.services import scoring
from cies_app.services.hand_in import recording_limits
from cies_app.workers import judging
from cies_app.workers.engine import engine_for
from cies_app.workers.files import finishing_with, on_disk
from cies_app.workers.leases import Lease

STANDSTILL_SECONDS = 15 * 60


def analyse(lease: Lease, on_progress: Callable[[float], None]) -> None:
    submission = lease.job.submission
    criteria = submission.assignment.current_criteria().criteria
    with on_disk(submission.original) as path:
        features = engine_for(lease.job).call(
            "grading:analyse",
            path,
            language=criteria.language or "en",
            limits=recording_limits(),
            on_progress=on_progress,
            patience_seconds=STANDSTILL_SECONDS,
        )
    judgement = judging.judge(submission, features)
    with finishing_with(lease, features=ContentFile(features.to_bytes(), name="features")):
        scoring.record_assessment(lease.job, *judgement)


def rescore(lease: Lease, on_progress: Callable[[float], None]) -> None:
    """From the stored features, so that nothing is decoded again."""
    submission = lease.job.submission
    with submission.features.open("rb") as stored:
        features = grading.Features.from_bytes(stored.read())
    judgement = judging.judge(submission, features)
    with lease.finishing():
        scoring.record_assessment(lease.job, *judgement)
