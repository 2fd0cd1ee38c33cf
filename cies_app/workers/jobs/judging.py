"""A submission's features, held against the standard in force."""

from collections.abc import Sequence
from dataclasses import replace

import grading
from cies_app.models import CourseModel, CriteriaVersion, Submission
from cies_app.scheme import Scale
from cies_app.services import scoring
from cies_app.services.points import lessons
from cies_app.workers.jobs import course_models
from grading.assessment import Assessment
from grading.findings import Finding
from grading.judging.content import with_points


def judge(
    submission: Submission,
    features: "grading.Features",
    standard: scoring.Standard | None = None,
    findings: Sequence[Finding] = (),
    off_topic: bool | None = None,
) -> tuple[Assessment, CriteriaVersion, CourseModel | None, tuple[str, ...]]:
    """What `scoring.record_assessment` takes after the job."""
    # Here, so that a worker which never judges loads none of it.
    from grading.judging import verdict

    standard = standard or scoring.standard_for(submission)
    if (model := course_models.usable(standard.model)) is None:
        standard = standard._replace(model=None)
    criteria = standard.criteria
    result = verdict.judge(features, criteria, model, findings=findings, off_topic=off_topic)
    before_points, levels = result.delivery or result, {}
    if model:
        scale, proposed = standard.version.scheme.scale, before_points.levels
        levels = {_site_key(model, key, scale): level for key, level in proposed.items()}
    # No model has learnt from oral work, or from work that failed for missing the task.
    unlike_lessons = criteria.oral or verdict.misses_the_task(result.checks)
    can_be_marked = before_points.verdict != "cannot_assess" and not unlike_lessons
    if can_be_marked and (marks_model := course_models.marks_model_for(submission)):
        levels |= marks_model.propose(features, criteria, findings)
    delivery = result.delivery and replace(result.delivery, levels=levels)
    result = replace(result, levels=levels, delivery=delivery)
    return with_points(result, criteria, lessons.taught(submission, criteria, findings)), *standard


def _site_key(model: "grading.Model", key: str, own: Scale | None) -> str:
    """A scale from `cies train` is an assignment's if it has the same levels and pass mark."""
    scale = model.card.scales[key]
    if own and (own.levels, own.pass_from) == (scale.names, scale.pass_from):
        return own.key
    return Scale(scale.names, scale.pass_from).key if scale.names and scale.pass_from else key
