"""The jobs that end in an assessment."""

from collections.abc import Callable
from functools import lru_cache

from django.core.files.base import ContentFile

import grading
from cies_app.models import CourseModel, CriteriaVersion, Submission
from cies_app.services import scoring
from cies_app.services.hand_in import recording_limits
from cies_app.workers.engine import engine_for
from cies_app.workers.files import finishing_with, on_disk
from cies_app.workers.leases import Lease
from grading.assessment import Assessment

MODELS_KEPT_IN_MEMORY = 4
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
    judgement = _judge(submission, features)
    with finishing_with(lease, features=ContentFile(features.to_bytes(), name="features")):
        scoring.record_assessment(lease.job, *judgement)


def rescore(lease: Lease, on_progress: Callable[[float], None]) -> None:
    """From the stored features, so that nothing is decoded again."""
    submission = lease.job.submission
    with submission.features.open("rb") as stored:
        features = grading.Features.from_bytes(stored.read())
    judgement = _judge(submission, features)
    with lease.finishing():
        scoring.record_assessment(lease.job, *judgement)


def _judge(
    submission: Submission, features: "grading.Features"
) -> tuple[Assessment, CriteriaVersion, CourseModel | None]:
    version, model = scoring.standard_for(submission)
    result = grading.judge(
        features,
        criteria=version.criteria,
        model=_network(model) if model else None,
        file=submission.file_name,
    )
    return result, version, model


@lru_cache(maxsize=MODELS_KEPT_IN_MEMORY)
def _network(model: CourseModel) -> "grading.Model":
    with on_disk(model.file) as path:
        return grading.load_model(path)
