"""A student's hand-ins at an assignment, as the student may know them."""

from dataclasses import dataclass

from django.db.models import QuerySet

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Decision, Submission
from cies_app.services import access
from cies_app.services.queues.standing import with_standing
from cies_app.services.recordings.progress import Phase, phase_of


def released_decision(submission: Submission) -> Decision | None:
    return submission.decision if submission.state == Submission.State.RELEASED else None


@dataclass(frozen=True)
class Attempt:
    submission: Submission
    phase: Phase
    decision: Decision | None
    late: bool
    counts: bool
    uses_an_attempt: bool


def as_attempts(submissions: QuerySet[Submission]) -> list[Attempt]:
    """Newest first, and never a practice run."""
    hand_ins = with_standing(submissions.filter(practice=False))
    return [
        Attempt(
            each,
            phase_of(each),
            released_decision(each),
            each.late,
            each.counts,
            each.uses_an_attempt,
        )
        for each in hand_ins.select_related("assignment", "decision__criteria").order_by("-attempt")
    ]


def attempts_at(student: User, assignment: Assignment) -> list[Attempt]:
    """Newest first."""
    access.require(Role.STUDENT, student, assignment.course)
    return as_attempts(Submission.objects.filter(student=student, assignment=assignment))


def attempts_beside(user: User, submission: Submission) -> list[Attempt]:
    """This one and its student's others at the same assignment, newest first."""
    own = {"student": submission.student, "assignment": submission.assignment_id}
    return as_attempts(access.submissions_of(user).filter(**own))
