"""A submission's features, held against the standard in force."""

from dataclasses import replace
from functools import lru_cache

import grading
from cies_app.models import CourseModel, CriteriaVersion, Submission
from cies_app.scheme import Scale
from cies_app.services import scoring
from cies_app.workers.files import on_disk
from grading.assessment import Assessment

MODELS_KEPT_IN_MEMORY = 4


def judge(
    submission: Submission, features: "grading.Features"
) -> tuple[Assessment, CriteriaVersion, CourseModel | None, tuple[str, ...]]:
    """What `scoring.record_assessment` takes after the job."""
    standard = scoring.standard_for(submission)
    model = _network(standard.model) if standard.model else None
    result = grading.judge(features, standard.criteria, model, file=submission.file_name)
    if model:
        scale = standard.version.scheme.scale
        levels = {_site_key(model, key, scale): level for key, level in result.levels.items()}
        result = replace(result, levels=levels)
    return result, *standard


def _site_key(model: "grading.Model", key: str, own: Scale | None) -> str:
    """A scale from `cies train` is an assignment's if it has the same levels and pass mark."""
    scale = model.card.scales[key]
    if own and (own.levels, own.pass_from) == (scale.names, scale.pass_from):
        return own.key
    return Scale(scale.names, scale.pass_from).key if scale.names and scale.pass_from else key


@lru_cache(maxsize=MODELS_KEPT_IN_MEMORY)
def _network(model: CourseModel) -> "grading.Model":
    with on_disk(model.file) as path:
        return grading.load_model(path)
