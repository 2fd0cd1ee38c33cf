"""Keeping each unreleased verdict in step with the criteria and the model in force."""

from django.db import transaction
from django.db.models import QuerySet

from cies_app.models import Assessment, Assignment, CourseModel, CriteriaVersion, Job, Submission
from cies_app.services import jobs
from cies_app.signals import assessed
from grading import assessment as engine

State = Submission.State


def standard_for(submission: Submission) -> tuple[CriteriaVersion, CourseModel | None]:
    """The criteria and the trained model to judge by, read afresh."""
    assignment = Assignment.objects.select_related("course__model").get(submissions=submission)
    version = assignment.current_criteria()
    # The model has learnt the standard of presentations, which is not that of oral work.
    return version, None if version.criteria.oral else assignment.course.model


@transaction.atomic
def record_assessment(
    job: Job, result: engine.Assessment, criteria: CriteriaVersion, model: CourseModel | None
) -> Assessment:
    """Keep what a worker found by that standard. A decision, and released work, stay as is."""
    submission = Submission.objects.select_for_update().get(jobs=job)
    assessment = Assessment.objects.create(
        submission=submission,
        job=job,
        file_sha256=submission.sha256,
        criteria=criteria,
        model_version=model.version if model else "",
        verdict=result.verdict,
        probability=result.probability,
        # The engine names the worker's own copy of the file.
        result={**result.as_dict(), "file": submission.file_name},
    )
    if submission.state != State.RELEASED:
        state = State.DECIDED if submission.state == State.DECIDED else State.ASSESSED
        submission.move_to(
            state, assessment=assessment, verdict=result.verdict, looks_unusable=not result.usable
        )
        if standard_for(submission) != (criteria, model):
            # A teacher changed the standard while this job ran.
            jobs.enqueue(submission, Job.Kind.RESCORE)
        assessed.send(Submission, submission=submission)
    return assessment


def rescore_unreleased(submissions: QuerySet[Submission]) -> int:
    """Work that is still being analysed needs no job: `record_assessment` sees the change."""
    unreleased = submissions.filter(state__in=[State.ASSESSED, State.DECIDED]).exclude(verdict="")
    for submission in unreleased:
        jobs.enqueue(submission, Job.Kind.RESCORE)
    return len(unreleased)


def is_outdated(submission: Submission) -> bool:
    """Its verdict is from an earlier standard, and a new one is due."""
    assessment = submission.assessment
    if assessment is None or submission.state == State.RELEASED:
        return False
    criteria, model = standard_for(submission)
    version = model.version if model else ""
    return (assessment.criteria_id, assessment.model_version) != (criteria.pk, version)
