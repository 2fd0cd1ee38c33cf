"""A submission's features, held against the standard in force."""

from functools import lru_cache

import grading
from cies_app.models import CourseModel, CriteriaVersion, Submission
from cies_app.services import scoring
from cies_app.workers.files import on_disk
from grading.assessment import Assessment

MODELS_KEPT_IN_MEMORY = 4


def judge(
    submission: Submission, features: "grading.Features"
) -> tuple[Assessment, CriteriaVersion, CourseModel | None, tuple[str, ...]]:
    """What `scoring.record_assessment` takes after the job."""
    standard = scoring.standard_for(submission)
    result = grading.judge(
        features,
        criteria=standard.criteria,
        model=_network(standard.model) if standard.model else None,
        file=submission.file_name,
    )
    return result, *standard


@lru_cache(maxsize=MODELS_KEPT_IN_MEMORY)
def _network(model: CourseModel) -> "grading.Model":
    with on_disk(model.file) as path:
        return grading.load_model(path)
