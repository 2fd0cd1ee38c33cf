"""Two teachers mark on their own. Marks that agree become the decision; others are moderated."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.grade_value import ZERO, Choice
from cies_app.models import Decision, Mark, Submission
from cies_app.scheme import Scheme
from cies_app.services import audit, review
from cies_app.services.marking.grades import Given
from cies_app.services.marking.marks import Marks, marks_on
from cies_app.services.marking.stale_check import Seen, StalePage, locked, require_unchanged
from cies_app.services.marking.totals.inputs import Inputs
from cies_app.services.queues import markers

How = Decision.How


def may_mark(teacher: User, submission: Submission, marks: Marks) -> bool:
    """Those who have marked keep their place, and so do those assigned who are still here."""
    assigned = {submission.serializable_value(name) for name in ("marker", "second_marker")}
    remaining = markers.remaining_keys(teacher, submission.assignment.course)
    places = assigned - {None} if remaining is None else assigned & remaining
    places |= {mark.teacher_id for mark in marks.standing}
    return marks.sealed and (teacher.pk in places or len(places) < 2)


@transaction.atomic
def give_mark(teacher: User, submission: Submission, seen: Seen, given: Given) -> Decision | None:
    """A mark can be changed until the second one is in. Returns the decision, if there is one."""
    current = locked(teacher, submission)
    marks = marks_on(current)
    own = marks.by(teacher)
    repeated = own is not None and given.repeats(own)
    if repeated and len(marks.standing) > 1:
        return current.decision
    require_unchanged(current, seen)
    if not current.assignment.double_marking:
        raise StalePage(_("This assignment is not double marked. Save a decision instead."))
    if not marks.sealed:
        raise StalePage(_("Both marks are in, so neither can be changed. Look at them first."))
    if not may_mark(teacher, current, marks):
        raise ValidationError(_("This has its two markers already."))
    if given.how == How.BULK:
        raise ValidationError(_("A mark cannot be given in bulk."))
    fields = review.checked_grading(teacher, current, seen, given)
    scheme = fields["criteria"].scheme
    if own and own.criteria.scheme == scheme and repeated:
        return None
    mark = Mark.objects.create(submission=current, **fields)
    audit.record(teacher, "marked", submission)
    other = next((each for each in marks.standing if each != own), None)
    if other is None:
        return None
    first, second = other.as_given.on(scheme), mark.as_given
    if second.points is not None:
        first = Inputs.of(current).applied_on(scheme, other.as_given)
    if not first.agrees_with(second, current.assignment.tolerance):
        return None
    both = (other, mark)
    joint = {
        name: "\n\n".join(dict.fromkeys(text for each in both if (text := getattr(each, name))))
        for name in ("reason", "comment")
    }
    joint["teacher_name"] = ", ".join(each.teacher_name[:199] for each in both)
    joint["how"] = next((each.how for each in both if each.how != How.WATCHED), How.WATCHED)
    if second.points is not None:
        mean = first.mean_with(second)
        fields |= mean.as_row()
        # The student still reads what only one of the markers gave or took points for.
        applied = (*first.scored_comments, *second.scored_comments)
        one_sided = [each.text for each in applied if each not in mean.scored_comments]
        joint["comment"] = "\n\n".join(filter(None, [joint["comment"], *one_sided]))
    return review.record_decision(
        current, submission, **fields | joint, settled=Decision.Settled.AGREED
    )


def common_ground(marks: Marks, scheme: Scheme) -> Choice:
    """What both markers chose, for the moderator to start from."""
    first, second = (mark.as_given.on(scheme) for mark in marks.standing[:2])
    return Choice(
        first.grade if first.grade == second.grade else "",
        first.level if first.level == second.level else None,
        {key: index for key, index in first.rubric.items() if second.rubric.get(key) == index},
        typed_points=first.typed_points if first.typed_points == second.typed_points else None,
        adjustment=first.adjustment if first.adjustment == second.adjustment else ZERO,
        comment_keys=tuple(key for key in first.comment_keys if key in second.comment_keys),
    )
