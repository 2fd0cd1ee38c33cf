"""A teacher releases a grade, and its comments, to the student."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import Decision, MarkingEvent, Submission
from cies_app.services import audit
from cies_app.services.marking import comment_release, history
from cies_app.services.marking.stale_check import Seen, locked, require_unchanged
from cies_app.services.marking.totals.recalculation import total_now
from cies_app.signals import grade_released

State = Submission.State


@transaction.atomic
def release_to_student(
    teacher: User,
    submission: Submission,
    seen: Seen,
    comments: comment_release.Chosen | None = None,
) -> None:
    """Of work that is released already, this releases the comments made since."""
    current = locked(teacher, submission)
    require_unchanged(current, seen)
    if current.decision is None:
        raise ValidationError(_("Decide on a grade before you release it."))
    comment_release.choose(current, comments or {})
    if current.state != State.RELEASED:
        if now := total_now(current):
            outdated = _("These marks now come to %(total)s. Save the decision again.")
            raise ValidationError(outdated % {"total": now.label})
        show_decision(teacher, submission, current.decision)
    elif comment_release.release(submission, current.decision):
        history.event(teacher, submission, MarkingEvent.Kind.COMMENTS_RELEASED).save()
        audit.record(teacher, "released_comments", submission)


def show_decision(teacher: User, submission: Submission, decision: Decision) -> None:
    if Submission.objects.filter(pk=submission.pk, withdrawn=True).exists():
        raise ValidationError(_("This hand-in is withdrawn, so it cannot be graded."))
    submission.move_to(
        State.RELEASED, decision=decision, released_at=timezone.now(), released_by=teacher
    )
    comment_release.release(submission, decision)
    history.event(teacher, submission, MarkingEvent.Kind.RELEASED).save()
    audit.record(teacher, "released", submission)
    grade_released.send(Submission, submission=submission, decision=decision)
