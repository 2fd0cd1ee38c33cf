"""A student's hand-ins at an assignment, as the student may know them."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Decision, Submission
from cies_app.services import access
from cies_app.services.queue_entries.attempt_rules import with_status
from cies_app.services.recordings.progress import Phase, phase_of


def released_decision(submission: Submission) -> Decision | None:
    return submission.decision if submission.state == Submission.State.RELEASED else None


@dataclass(frozen=True)
class Attempt:
    submission: Submission
    phase: Phase
    decision: Decision | None
    late: bool
    unusable: bool
    counts: bool
    uses_an_attempt: bool
    # Its decision is the student's released grade at the assignment.
    has_the_grade: bool


def as_attempts(submissions: QuerySet[Submission]) -> list[Attempt]:
    """Newest first, and never a practice run."""
    hand_ins = with_status(submissions.filter(practice=False))
    return [
        Attempt(
            each,
            phase_of(each),
            released_decision(each),
            each.late,
            each.unusable,
            each.counts,
            each.uses_an_attempt,
            each.has_the_grade,
        )
        for each in hand_ins.select_related("assignment", "decision__criteria").order_by("-attempt")
    ]


def attempts_at(student: User, assignment: Assignment) -> list[Attempt]:
    """Newest first."""
    access.require(Role.STUDENT, student, assignment.course)
    own = Submission.objects.filter(student=student, assignment=assignment, withdrawn=False)
    return as_attempts(own)


def attempts_beside(user: User, submission: Submission) -> list[Attempt]:
    """This one and its student's others at the same assignment, newest first."""
    own = {"student": submission.student, "assignment": submission.assignment_id}
    return as_attempts(access.submissions_of(user).filter(**own))


def counting_of(attempts: list[Attempt]) -> Attempt | None:
    return next((each for each in attempts if each.counts), None)


def graded_of(attempts: list[Attempt]) -> Attempt | None:
    return next((each for each in attempts if each.has_the_grade), None)


def obstacle_to_counting(attempts: list[Attempt], overdue: bool) -> str:
    """Why a usable hand-in made now would not count. Empty if it would."""
    if (counting := counting_of(attempts)) is None:
        return ""
    if counting.submission.chosen:
        cause = _("Your teacher chose attempt %(number)d to count. A new one will not replace it.")
    elif overdue and not (counting.late or counting.unusable):
        cause = _("The due date has passed, so a new attempt will not replace attempt %(number)d.")
    else:
        return ""
    return cause % {"number": counting.submission.attempt}
