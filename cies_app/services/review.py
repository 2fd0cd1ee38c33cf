"""A teacher decides on a grade."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Decision, Grade, Submission
from cies_app.services import audit
from cies_app.services.marking import comment_release, grades
from cies_app.services.marking.grades import Given
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import (
    Seen,
    StalePage,
    criteria_to_grade_by,
    locked,
    require_unchanged,
)
from cies_app.services.release import show_decision
from cies_app.services.shared.text import checked_text

__all__ = ["DECIDABLE", "Given", "Seen", "StalePage", "decide"]

How = Decision.How
State = Submission.State
DECIDABLE = {State.ASSESSED, State.FAILED, State.DECIDED, State.RELEASED}


@transaction.atomic
def decide(
    teacher: User,
    submission: Submission,
    seen: Seen,
    given: Given,
    *,
    and_release: bool = False,
    comments: comment_release.Chosen | None = None,
) -> Decision:
    """After two marks that differ this is the moderation, and after release a correction."""
    current = locked(teacher, submission)
    # A refusal below takes this back with the transaction.
    comment_release.choose(current, comments or {})
    standing = current.decision
    resent = standing is not None and standing.pk != seen.decision
    if standing and resent and standing.teacher_id == teacher.pk and given.repeats(standing):
        # The answer to the first request was lost.
        if and_release and current.state != State.RELEASED:
            show_decision(teacher, submission, standing)
        return standing
    require_unchanged(current, seen)
    if current.state == State.RELEASED and not and_release:
        raise StalePage(_("This grade was released since you opened this page."))
    marks = marks_on(current)
    if marks.sealed:
        raise StalePage(_("This needs two independent marks before it can be decided."))
    fields = checked_grading(teacher, current, seen, given)
    settled = Decision.Settled.MODERATED if len(marks.standing) > 1 else ""
    decision = record_decision(current, submission, settled=settled, **fields)
    if and_release:
        show_decision(teacher, submission, decision)
    return decision


def checked_grading(teacher: User, current: Submission, seen: Seen, given: Given) -> dict[str, Any]:
    """The fields of a decision or a mark. To overrule a sure verdict needs a reason."""
    if current.state not in DECIDABLE:
        raise ValidationError(_("This submission cannot be graded now."))
    criteria = criteria_to_grade_by(current, seen)
    value, how = grades.checked_value(given, criteria.scheme, current), given.how
    if given.seen_points not in (None, value.points):
        changed = _("An extension or a saved comment has changed the total to %(total)s.")
        raise ValidationError(changed % {"total": value.label})
    reason = checked_text("reason", given.reason, grades.MAX_REASON_CHARACTERS)
    if not reason and grades.needs_reason(value, current):
        raise ValidationError({"reason": _("Give a reason for this grade. The student reads it.")})
    if how not in How.values or (how == How.BLIND and not current.verdict_hidden):
        raise ValidationError(_("A grade is given after watching, without watching or in bulk."))
    assessment = current.assessment
    return {
        **value.as_row(),
        "assessment": assessment,
        "file_sha256": current.sha256,
        "criteria": criteria,
        "model_version": assessment.model_version if assessment else "",
        "reason": reason,
        "comment": checked_text("comment", given.comment, grades.MAX_FEEDBACK_CHARACTERS),
        "how": How.BLIND if current.verdict_hidden and how != How.BULK else How(how),
        "teacher": teacher,
        "teacher_name": get_adapter().name_of(teacher),
    }


def record_decision(current: Submission, submission: Submission, **fields: Any) -> Decision:
    """`current` is the locked row, and `submission` the caller's own, which is kept up to date."""
    decision = Decision(submission=current, **fields)
    grade = decision.as_given.on_merit.grade
    decision.overrides = current.verdict in Grade.values and grade != current.verdict
    decision.save()
    state = State.RELEASED if current.state == State.RELEASED else State.DECIDED
    submission.move_to(state, decision=decision)
    audit.record(decision.teacher, "decided", submission)
    return decision
