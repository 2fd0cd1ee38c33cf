"""A submission's features, held against the standard in force."""

from dataclasses import replace

import grading
from cies_app.models import CourseModel, CriteriaVersion, Submission
from cies_app.scheme import Scale
from cies_app.services import scoring
from cies_app.workers.jobs import course_models
from grading.assessment import Assessment


def judge(
    submission: Submission, features: "grading.Features"
) -> tuple[Assessment, CriteriaVersion, CourseModel | None, tuple[str, ...]]:
    """What `scoring.record_assessment` takes after the job."""
    standard = scoring.standard_for(submission)
    if (model := course_models.usable(standard.model)) is None:
        standard = standard._replace(model=None)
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
