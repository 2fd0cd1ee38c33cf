"""All that a student learns about their own work. Before release, that is the problems alone."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course, Decision, Submission
from cies_app.services import access
from cies_app.services.progress import Phase, phase_of
from cies_app.services.standing import with_standing

EVIDENCE = ("media", "moments", "problems", "transcript", "reading", "oral_trained")


@dataclass(frozen=True)
class Feedback:
    decision: Decision
    reasons: list[str]
    moments: list[dict[str, Any]]
    measures: dict[str, float | None]
    oral: dict[str, float | None]
    # What the recording holds, whatever the verdict: its transcript, lanes and the like.
    evidence: dict[str, Any]


def recording_problems(user: User, submission: Submission) -> list[dict[str, Any]]:
    """The quick check's, until the assessment has its own."""
    access.require_sight(user, submission)
    if submission.assessment:
        return submission.assessment.result["problems"]
    if not submission.early_problems:
        return []
    criteria = submission.assignment.current_criteria().criteria
    return [problem for problem in submission.early_problems if criteria.minds(problem["code"])]


def feedback_on(user: User, submission: Submission) -> Feedback | None:
    access.require_sight(user, submission)
    decision = _released_decision(submission)
    if decision is None:
        return None
    reasons = [decision.reason] if decision.reason else []
    if decision.assessment is None:
        return Feedback(decision, reasons, [], {}, {}, {})
    result = decision.assessment.result
    # The engine's reasons argue for its verdict, and would contradict any other grade.
    if decision.grade == decision.assessment.verdict:
        reasons += result["reasons"]
    evidence = {name: result[name] for name in EVIDENCE}
    # The score of the model, like its reasons, belongs to the verdict.
    evidence["timeline"] = {**result["timeline"], "segments": []}
    return Feedback(
        decision, reasons, result["moments"], result["measures"], result["oral"], evidence
    )


def _released_decision(submission: Submission) -> Decision | None:
    return submission.decision if submission.state == Submission.State.RELEASED else None


@dataclass(frozen=True)
class Attempt:
    submission: Submission
    phase: Phase
    decision: Decision | None
    late: bool
    counts: bool
    uses_an_attempt: bool


def _attempts(submissions: QuerySet[Submission]) -> list[Attempt]:
    return [
        Attempt(
            each,
            phase_of(each),
            _released_decision(each),
            each.late,
            each.counts,
            each.uses_an_attempt,
        )
        for each in with_standing(submissions).select_related("decision").order_by("-attempt")
    ]


def attempts_at(student: User, assignment: Assignment) -> list[Attempt]:
    """Newest first."""
    access.require(Role.STUDENT, student, assignment.course)
    return _attempts(Submission.objects.filter(student=student, assignment=assignment))


def attempts_beside(user: User, submission: Submission) -> list[Attempt]:
    """This one and its student's others at the same assignment, newest first."""
    own = {"student": submission.student, "assignment": submission.assignment_id}
    return _attempts(access.submissions_of(user).filter(**own))


def counting_attempts(student: User, course: Course) -> dict[Assignment, Attempt | None]:
    """Each assignment of the course, with the student's hand-in that counts."""
    access.require(Role.STUDENT, student, course)
    own = _attempts(Submission.objects.filter(student=student, assignment__course=course))
    counting = {each.submission.assignment_id: each for each in own if each.counts}
    return {each: counting.get(each.pk) for each in Assignment.objects.filter(course=course)}
