"""All that a student learns about their own work. Before release, that is the problems alone."""

from dataclasses import dataclass, replace

from cies_app.adapter import User
from cies_app.models import Assessment, Comment, Decision, Submission
from cies_app.scheme import RubricRow
from cies_app.services import access, practice
from cies_app.services.marking.comments import comments_on
from cies_app.services.recordings.problems import problems_of
from cies_app.services.scoring import standard_for
from cies_app.services.students.attempts import released_decision
from cies_app.services.students.evidence import evidence_in, left_out, off_the_subject
from cies_app.services.students.pointers import Pointers, pointers_from
from cies_app.services.students.points import ToldPoints, told_points, told_reasons
from cies_app.services.students.summary import Summary, summary_of
from grading import assessment as engine


@dataclass(frozen=True)
class Advice:
    """What the recording holds, whatever the verdict."""

    pointers: Pointers
    # Its transcript, lanes and the like. None if the analysis failed.
    evidence: engine.Assessment | None
    # The measures that are switched off or waived, or that the assignment is not about.
    left_out: frozenset[str]
    told: ToldPoints


@dataclass(frozen=True)
class Feedback(Advice):
    decision: Decision
    reasons: list[str]
    comments: list[Comment]
    summary: Summary

    @property
    def rubric(self) -> list[tuple[RubricRow, int | None]]:
        """Each row with the level given. Empty if the teacher marked none."""
        value = self.decision.value
        given, rows = value.rubric, value.scheme.rubric
        return [(row, given.get(row.key)) for row in rows] if given else []


def recording_problems(user: User, submission: Submission) -> list[engine.Problem]:
    access.require_sight(user, submission)
    return problems_of(submission)


def feedback_on(user: User, submission: Submission) -> Feedback | None:
    access.require_sight(user, submission)
    decision = released_decision(submission)
    if decision is None:
        return None
    assessment = decision.assessment
    reasons = [decision.reason] if decision.reason else []
    # The engine's reasons argue for its verdict, and would contradict any other grade.
    if assessment and decision.grade == assessment.verdict:
        reasons += told_reasons(submission, assessment)
    comments = [comment for comment in comments_on(user, submission) if comment.released]
    told = told_points(submission, assessment, decision)
    advice = advice_from(submission, assessment, decision.grade)
    summary = summary_of(decision.value, told)
    advice = replace(advice, pointers=summary.kept_apart(advice.pointers), told=told)
    # A teacher who sent the draft has had the last word on it.
    if any(heading in decision.comment for heading, _remarks in summary.sections):
        summary = Summary()
    return Feedback(
        **vars(advice), decision=decision, reasons=reasons, comments=comments, summary=summary
    )


def advice_on(student: User, run: Submission) -> Advice | None:
    """For a practice run, once it is analysed."""
    practice.require_own_run(student, run)
    if run.assessment is None:
        return None
    return replace(advice_from(run, run.assessment), told=told_points(run, run.assessment))


def advice_from(
    submission: Submission, assessment: Assessment | None, grade: str | None = None
) -> Advice:
    """On delivery alone. The caller has checked who asks."""
    if assessment is None:
        return Advice(Pointers(), None, frozenset(), ToldPoints())
    result = assessment.findings
    then = replace(assessment.criteria.criteria, waived=result.waived)
    # What was switched off or waived, then or since, stays out.
    hidden = left_out(then) | left_out(standard_for(submission).criteria)
    hidden |= off_the_subject(then, assessment.criteria.latest_scheme)
    evidence = evidence_in(result, hidden)
    pointers = pointers_from(replace(result, moments=evidence.moments), then, grade, hidden)
    return Advice(pointers, evidence, hidden, ToldPoints())
