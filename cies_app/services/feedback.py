"""All that a student learns about their own work. Before release, that is the problems alone."""

from dataclasses import dataclass
from typing import Any

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course, Decision, Submission
from cies_app.services import access
from cies_app.services.progress import Phase, phase_of


@dataclass(frozen=True)
class Feedback:
    decision: Decision
    reasons: list[str]
    moments: list[dict[str, Any]]
    measures: dict[str, float | None]
    oral: dict[str, float | None]


def recording_problems(user: User, submission: Submission) -> list[dict[str, Any]]:
    access.require_sight(user, submission)
    return submission.assessment.result["problems"] if submission.assessment else []


def feedback_on(user: User, submission: Submission) -> Feedback | None:
    access.require_sight(user, submission)
    decision = _released_decision(submission)
    if decision is None:
        return None
    reasons = [decision.reason] if decision.reason else []
    if decision.assessment is None:
        return Feedback(decision, reasons, [], {}, {})
    result = decision.assessment.result
    # The engine's reasons argue for its verdict, and would contradict any other grade.
    if decision.grade == decision.assessment.verdict:
        reasons += result["reasons"]
    return Feedback(decision, reasons, result["moments"], result["measures"], result["oral"])


def _released_decision(submission: Submission) -> Decision | None:
    return submission.decision if submission.state == Submission.State.RELEASED else None


@dataclass(frozen=True)
class Attempt:
    submission: Submission
    phase: Phase
    decision: Decision | None


def attempts_in(student: User, course: Course) -> dict[Assignment, list[Attempt]]:
    """Each assignment of the course with the student's hand-ins, newest first."""
    access.require(Role.STUDENT, student, course)
    assignments = Assignment.objects.filter(course=course).in_bulk()
    attempts: dict[Assignment, list[Attempt]] = {each: [] for each in assignments.values()}
    own = Submission.objects.filter(student=student, assignment__in=assignments)
    for submission in own.select_related("decision").order_by("-attempt"):
        attempt = Attempt(submission, phase_of(submission), _released_decision(submission))
        attempts[assignments[submission.assignment_id]].append(attempt)
    return attempts


def standing_attempt(attempts: list[Attempt]) -> Attempt | None:
    """The newest, except that a refused retry does not hide an earlier hand-in."""
    return min(attempts, key=lambda attempt: attempt.phase == Phase.REFUSED, default=None)
