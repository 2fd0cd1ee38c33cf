"""Keeping each unreleased verdict in step with the criteria and the model in force."""

from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from cies_app.adapter import User
from cies_app.models import (
    Accommodation,
    Assessment,
    Assignment,
    Course,
    CourseModel,
    CriteriaVersion,
    Job,
    PointFinding,
    Submission,
    Tick,
    Verdict,
)
from cies_app.models.submissions import HANDED_IN, PAST_VIDEO
from cies_app.services import jobs
from cies_app.services.points import findings
from cies_app.services.points.ticks import following_ticks, ticks_in_verdict
from cies_app.signals import assessed
from grading import assessment as engine
from grading.criteria import Criteria
from grading.judging.content import with_points
from grading.stored.assessments import read_assessment, store_assessment

State = Submission.State

# A teacher checks a new assignment's criteria against the first verdicts.
HAND_INS_NEVER_BLIND = 5


class Standard(NamedTuple):
    """All that a verdict depends on besides the recording."""

    version: CriteriaVersion
    model: CourseModel | None
    waived: tuple[str, ...] = ()

    @property
    def criteria(self) -> Criteria:
        return replace(self.version.criteria, waived=self.waived)


def standard_for(submission: Submission) -> Standard:
    """Read afresh, with the student's accommodation."""
    assignment = Assignment.objects.select_related("course__model").get(submissions=submission)
    version = assignment.current_criteria()
    granted = Accommodation.objects.filter(
        course=assignment.course, student=submission.serializable_value("student")
    )
    waived = granted.values_list("waived", flat=True).first() or ()
    # The model has learnt the standard of presentations, which is not that of oral work.
    model = None if version.criteria.oral else assignment.course.model
    return Standard(version, model, tuple(sorted(waived)))


@transaction.atomic
def record_assessment(
    job: Job,
    result: engine.Assessment,
    criteria: CriteriaVersion,
    model: CourseModel | None,
    waived: tuple[str, ...] = (),
    found: findings.Found | None = None,
) -> Assessment:
    """Keep what a worker found by that standard. A decision, and released work, stay as is."""
    # Here, so that the web process, which records none, loads no numpy for it.
    from grading.judging.verdict import misses_the_task

    submission = Submission.objects.select_for_update(no_key=True).get(
        pk=job.serializable_value("submission")
    )
    if found and submission.state != State.RELEASED:
        findings.keep(submission, result, found)
        result = _with_own_ticks(submission, result, replace(criteria.criteria, waived=waived))
        _have_reworded_ticks_read(submission, criteria.criteria)
    assessment = Assessment.objects.create(
        submission=submission,
        job=job,
        file_sha256=submission.sha256,
        criteria=criteria,
        model_version=model.version if model else "",
        verdict=result.verdict,
        probability=result.probability,
        misses_the_task=misses_the_task(result.checks),
        # The engine names the worker's own copy of the file.
        result=store_assessment(replace(result, file=submission.file_name), waived),
    )
    if submission.state != State.RELEASED:
        submission.move_to(
            State.DECIDED if submission.state == State.DECIDED else State.ASSESSED,
            **_copied_from(assessment, result),
            looks_unusable=not result.usable,
            has_problems=bool(result.problems),
            blind=submission.blind or _is_drawn_blind(submission, result),
        )
        if standard_for(submission) != (criteria, model, waived):
            # A teacher changed the standard while this job ran.
            jobs.enqueue(submission, Job.Kind.RESCORE)
        assessed.send(Submission, submission=submission)
    return assessment


def reassess(current: Submission, *taught: engine.PointResult) -> bool:
    """Brings the verdict in step with the ticks, and with what they have `taught` of a point.

    `current` is locked. No features are read, so a page can wait for it. True if anything moved.
    """
    if (before := current.assessment) is None or current.state == State.RELEASED:
        return False
    shown = read_assessment(before.result)
    criteria = replace(before.criteria.criteria, waived=shown.waived)
    rows = PointFinding.objects.filter(submission=current)
    said = with_points(shown, criteria, [*(row.result for row in rows), *taught])
    for each in (*said.points, *said.misconceptions):
        if any(each.key == new.key for new in taught):
            rows.filter(key=each.key).update(**findings.columns_of(each))
    result = _with_own_ticks(current, said, criteria)
    if _without_probabilities(result) == _without_probabilities(shown):
        return False
    same = ("file_sha256", "criteria_id", "model_version", "misses_the_task")
    assessment = Assessment.objects.create(
        submission=current,
        verdict=result.verdict,
        probability=result.probability,
        result=store_assessment(result, shown.waived),
        **{name: getattr(before, name) for name in same},
    )
    current.move_to(current.state, **_copied_from(assessment, result))
    return True


def _without_probabilities(result: engine.Assessment) -> list[engine.PointResult]:
    return [replace(each, probability=None) for each in (*result.points, *result.misconceptions)]


def _with_own_ticks(
    submission: Submission, result: engine.Assessment, criteria: Criteria
) -> engine.Assessment:
    if not criteria.statements:
        return result
    return following_ticks(result, criteria, ticks_in_verdict(submission))


def _have_reworded_ticks_read(submission: Submission, criteria: Criteria) -> None:
    wordings = {point.key: point.text for point in criteria.statements}
    ticks = Tick.objects.filter(submission=submission, key__in=wordings)
    if any(tick.read_against != wordings[tick.key] and tick.passage.quote for tick in ticks):
        jobs.enqueue(submission, Job.Kind.READ_TICKS)


def _copied_from(assessment: Assessment, result: engine.Assessment) -> dict[str, Any]:
    return {
        "assessment": assessment,
        "verdict": result.verdict,
        "doubt": result.doubt,
        "look_closely": bool(result.look_closely),
    }


def _is_drawn_blind(submission: Submission, result: engine.Assessment) -> bool:
    seen_before = submission.assessment_id or submission.decision_id
    if seen_before or not submission.is_hand_in or result.verdict == Verdict.CANNOT_ASSESS:
        return False
    # The file's hash is the lot, so sending a file again does not draw again.
    if Random(f"blind {submission.sha256}").random() >= submission.assignment.blind_share:
        return False
    earlier = Submission.objects.filter(
        HANDED_IN,
        assignment=submission.assignment_id,
        handed_in_at__lt=submission.handed_in_at,
    )
    return earlier[:HAND_INS_NEVER_BLIND].count() == HAND_INS_NEVER_BLIND


@transaction.atomic
def rescore_unreleased(submissions: QuerySet[Submission]) -> int:
    """Work that is still being analysed needs no job: `record_assessment` sees the change."""
    # Locked, so that each analysis has either ended before this reads, or ends after the change.
    analyses = Job.objects.filter(kind=Job.Kind.ANALYSE, state__in=Job.UNFINISHED)
    under_way = analyses.filter(submission__in=submissions.filter(HANDED_IN))
    list(under_way.select_for_update(no_key=True).order_by("pk").values("pk"))
    unreleased = _unreleased(submissions)
    # Nobody reads a past video's verdict, but the criteria say whether it can be learnt from.
    newer = CriteriaVersion.objects.filter(
        assignment=OuterRef("assignment"), number__gt=OuterRef("assessment__criteria__number")
    )
    jobs.enqueue_many(unreleased.filter(PAST_VIDEO, Exists(newer)), Job.Kind.RESCORE)
    return jobs.enqueue_many(unreleased.filter(HANDED_IN), Job.Kind.RESCORE)


def compare_with_topic(submissions: QuerySet[Submission]) -> None:
    """For when the title or the instructions have changed."""
    jobs.enqueue_many(_unreleased(submissions).filter(HANDED_IN), Job.Kind.TOPIC)


def _unreleased(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    return submissions.filter(state__in=[State.ASSESSED, State.DECIDED]).exclude(verdict="")


def rescore_student(course: Course, student: User) -> int:
    """For when their accommodation has changed."""
    return rescore_unreleased(Submission.objects.filter(assignment__course=course, student=student))


def is_outdated(submission: Submission) -> bool:
    """Its verdict is from an earlier standard, and a new one is due."""
    assessment = submission.assessment
    if assessment is None or not submission.is_hand_in or submission.state == State.RELEASED:
        return False
    version, model, waived = standard_for(submission)
    judged_by = (
        assessment.criteria_id,
        assessment.model_version,
        assessment.findings.waived,
    )
    return judged_by != (version.pk, model.version if model else "", waived)
