"""A student's private practice runs at an assignment, and how many they have left."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, DeletedPracticeRun, Submission
from cies_app.services import access
from cies_app.services.recordings import removal

# These gave no advice. Like an unusable recording, they use up no run.
FRUITLESS = (Submission.State.REFUSED, Submission.State.FAILED)


def runs_of(student: User, assignment: Assignment) -> QuerySet[Submission]:
    """Newest first."""
    access.require(Role.STUDENT, student, assignment.course)
    return _runs(student, assignment).order_by("-attempt")


def _runs(student: User, assignment: Assignment) -> QuerySet[Submission]:
    return Submission.objects.filter(assignment=assignment, student=student, practice=True)


def _deleted(student: User, assignment: Assignment) -> QuerySet[DeletedPracticeRun]:
    return DeletedPracticeRun.objects.filter(assignment=assignment, student=student)


def runs_left(student: User, assignment: Assignment) -> int:
    kept = _runs(student, assignment).filter(looks_unusable=False).exclude(state__in=FRUITLESS)
    return max(0, assignment.practice_runs - kept.count() - _deleted(student, assignment).count())


def obstacle_to_practising(student: User, assignment: Assignment) -> str:
    """Empty if they can. The due date and the cut-off are for hand-ins alone."""
    if obstacle := assignment.course.obstacle:
        return obstacle
    if not assignment.practice_runs:
        return _("This assignment has no practice runs.")
    return "" if runs_left(student, assignment) else _("You have used all your practice runs.")


def require_a_run(student: User, assignment: Assignment) -> None:
    if obstacle := obstacle_to_practising(student, assignment):
        raise ValidationError(obstacle, code="closed")


def next_number(student: User, assignment: Assignment) -> int:
    kept_and_deleted = (_runs(student, assignment), _deleted(student, assignment))
    return 1 + max(runs.aggregate(last=Max("attempt"))["last"] or 0 for runs in kept_and_deleted)


def require_own_run(student: User, submission: Submission) -> None:
    access.require(Role.STUDENT, student, submission.assignment.course)
    if not (submission.practice and submission.student == student):
        raise Http404


@transaction.atomic
def delete_run(student: User, submission: Submission) -> None:
    """With its files and its advice. The run stays used up."""
    require_own_run(student, submission)
    # The lock under which runs are counted, so that none is missed between its two rows.
    Assignment.objects.select_for_update(no_key=True).get(pk=submission.assignment_id)
    held = removal.locked(Submission.objects.filter(pk=submission.pk))
    if not held:
        raise Http404
    delete_runs(held)


def delete_runs(held: list[Submission]) -> None:
    """`held` comes from `removal.locked`."""
    DeletedPracticeRun.objects.bulk_create(
        DeletedPracticeRun(
            assignment_id=run.assignment_id, student_id=run.student_id, attempt=run.attempt
        )
        for run in held
        if not (run.looks_unusable or run.state in FRUITLESS)
    )
    removal.delete(held)
