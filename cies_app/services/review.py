"""A teacher decides on a grade, and releases it."""

from dataclasses import dataclass
from typing import Self

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Decision, Grade, Submission
from cies_app.services import access, audit
from cies_app.signals import grade_released

State = Submission.State
DECIDABLE = {State.ASSESSED, State.FAILED, State.DECIDED, State.RELEASED}


@dataclass(frozen=True)
class Seen:
    """The keys of the assessment and the decision that were on the teacher's page."""

    assessment: int | None
    decision: int | None

    @classmethod
    def of(cls, submission: Submission) -> Self:
        return cls(submission.assessment_id, submission.decision_id)


class StalePage(ValidationError):
    """What the teacher saw no longer stands."""


def _as_seen(teacher: User, submission: Submission, seen: Seen) -> Submission:
    """The row as it is now, locked until the transaction ends."""
    access.require(Role.TEACHER, teacher, submission.assignment.course)
    current = Submission.objects.select_for_update().get(pk=submission.pk)
    if current.decision_id != seen.decision:
        raise StalePage(_("A decision was saved since you opened this page. Look at it first."))
    if current.assessment_id != seen.assessment:
        raise StalePage(_("This was scored again since you opened it. Look at the verdict first."))
    return current


@transaction.atomic
def decide(
    teacher: User,
    submission: Submission,
    seen: Seen,
    grade: str,
    *,
    reason: str = "",
    comment: str = "",
    how: str = Decision.How.UNWATCHED,
    and_release: bool = False,
) -> Decision:
    """Any grade but the verdict needs a reason. After release, a new decision is a correction."""
    current = _as_seen(teacher, submission, seen)
    if current.state not in DECIDABLE:
        raise ValidationError(_("This submission cannot be graded now."))
    if current.state == State.RELEASED and not and_release:
        raise StalePage(_("This grade was released since you opened this page."))
    if grade not in Grade.values:
        raise ValidationError({"grade": _("Choose a grade.")})
    if grade != current.verdict and not reason.strip():
        raise ValidationError({"reason": _("Give a reason for this grade. The student reads it.")})
    assessment = current.assessment
    decision = Decision.objects.create(
        submission=current,
        assessment=assessment,
        file_sha256=current.sha256,
        criteria=assessment.criteria if assessment else current.assignment.current_criteria(),
        model_version=assessment.model_version if assessment else "",
        grade=grade,
        overrides=current.verdict in Grade.values and grade != current.verdict,
        reason=reason.strip(),
        comment=comment.strip(),
        how=Decision.How(how),
        teacher=teacher,
        teacher_name=get_adapter().name_of(teacher),
    )
    state = State.RELEASED if current.state == State.RELEASED else State.DECIDED
    submission.move_to(state, decision=decision)
    if and_release:
        _show_to_student(teacher, submission)
    return decision


@transaction.atomic
def release(teacher: User, submission: Submission, seen: Seen) -> None:
    current = _as_seen(teacher, submission, seen)
    if current.decision_id is None:
        raise ValidationError(_("Decide on a grade before you release it."))
    if current.state != State.RELEASED:
        _show_to_student(teacher, submission)


def _show_to_student(teacher: User, submission: Submission) -> None:
    submission.move_to(State.RELEASED, released_at=timezone.now(), released_by=teacher)
    audit.record(teacher, "released", submission)
    grade_released.send(Submission, submission=submission, decision=submission.decision)


def history(teacher: User, submission: Submission) -> list[Decision]:
    """Newest first."""
    access.require(Role.TEACHER, teacher, submission.assignment.course)
    decisions = Decision.objects.filter(submission=submission)
    return list(decisions.select_related("criteria").order_by("-pk"))
