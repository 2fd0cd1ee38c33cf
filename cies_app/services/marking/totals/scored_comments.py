"""Saved comments that carry a deduction or a bonus. An assignment's teachers share them."""

from decimal import Decimal

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Mark, ScoredComment, Submission
from cies_app.services import access, audit
from cies_app.services.marking.comments import checked_comment
from cies_app.services.marking.totals.recalculation import recalculate

MAX_SCORED_COMMENTS = 50


def scored_comments_of(teacher: User, assignment: Assignment) -> list[ScoredComment]:
    access.require(Role.TEACHER, teacher, assignment.course)
    return list(ScoredComment.objects.filter(assignment=assignment))


@transaction.atomic
def add(teacher: User, assignment: Assignment, text: str, points: Decimal) -> ScoredComment:
    """One that is there already is kept once."""
    saved, text = _locked(teacher, assignment), checked_comment(text)
    _check_points(assignment, points)
    if same := next((each for each in saved if (each.text, each.points) == (text, points)), None):
        return same
    if len(saved) >= MAX_SCORED_COMMENTS:
        refusal = _("An assignment has at most %(most)d deductions and bonuses.")
        raise ValidationError(refusal % {"most": MAX_SCORED_COMMENTS})
    return ScoredComment.objects.create(assignment=assignment, text=text, points=points)


@transaction.atomic
def change(teacher: User, assignment: Assignment, key: int, text: str, points: Decimal) -> int:
    """Returns how many unreleased grades have changed with it."""
    _locked(teacher, assignment)
    comment = get_object_or_404(ScoredComment, assignment=assignment, pk=key)
    _check_points(assignment, points)
    comment.text, comment.points = checked_comment(text), points
    comment.save()
    audit.record(teacher, "changed_assignment", assignment)
    return recalculate(assignment)


@transaction.atomic
def remove(teacher: User, assignment: Assignment, key: int) -> None:
    """Only while no mark uses it, since nothing could tick it on the same work again."""
    _locked(teacher, assignment)
    decided = Submission.objects.filter(assignment=assignment, decision__points__isnull=False)
    marks = Mark.objects.filter(submission__assignment=assignment, points__isnull=False)
    uses = (
        *decided.values_list("decision__scored_comments", flat=True),
        *marks.values_list("scored_comments", flat=True),
    )
    if any(each["key"] == key for applied in uses for each in applied):
        raise ValidationError(
            _("Some marks use this comment. To take it out of their totals, give it 0 points."),
            code="conflict",
        )
    ScoredComment.objects.filter(assignment=assignment, pk=key).delete()


def copy(original: Assignment, assignment: Assignment) -> None:
    """The copy's are its own, so a new value in one assignment moves no total in the other."""
    ScoredComment.objects.bulk_create(
        ScoredComment(assignment=assignment, text=each.text, points=each.points)
        for each in ScoredComment.objects.filter(assignment=original)
    )


def _locked(teacher: User, assignment: Assignment) -> list[ScoredComment]:
    access.require(Role.TEACHER, teacher, assignment.course)
    Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
    return scored_comments_of(teacher, assignment)


def _check_points(assignment: Assignment, points: Decimal) -> None:
    if (most := assignment.current_criteria().scheme.max_points) is None:
        raise ValidationError(_("This assignment is not graded in points."))
    if abs(points) > most:
        refusal = _("A deduction or a bonus is at most %(most)s points.")
        raise ValidationError({"points": refusal % {"most": most}})
