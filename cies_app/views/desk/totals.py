"""The desk's total in points, which follows each key press, and the comments that move it."""

from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cies_app.adapter import User
from cies_app.forms.marking import DecisionForm
from cies_app.grade_value import Choice, GradeValue
from cies_app.models import ScoredComment, Submission
from cies_app.scheme import Scheme
from cies_app.services import access
from cies_app.services.marking import grades
from cies_app.services.marking.stale_check import require_marker
from cies_app.services.marking.totals.scored_comments import scored_comments_of
from cies_app.views.common.pages import page


@dataclass(frozen=True)
class Scoring:
    scheme: Scheme
    choice: Choice
    comments: list[ScoredComment]
    takes_points: bool
    proposed_points: Decimal | None
    value: GradeValue
    needs_reason: bool

    @property
    def takes_adjustment(self) -> bool:
        """Typed points need none, since they can simply be typed again."""
        return bool(self.scheme.scored_rows or self.choice.adjustment)


def scoring_of(
    teacher: User, submission: Submission, form: DecisionForm, choice: Choice, proposal: GradeValue
) -> Scoring:
    scheme = form.scheme
    try:
        value = grades.running_total(choice, scheme, submission)
    except ValidationError:
        value = GradeValue(scheme=scheme)
    return Scoring(
        scheme,
        choice,
        scored_comments_of(teacher, submission.assignment),
        takes_points=not scheme.scored_rows or form["points"].value() not in (None, ""),
        proposed_points=proposal.typed_points,
        value=value,
        needs_reason=_needs_reason(value, submission),
    )


def _needs_reason(value: GradeValue, submission: Submission) -> bool:
    return value.points is not None and grades.needs_reason(value, submission)


@page("GET")
def total(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    """The page does no arithmetic of its own, so it cannot disagree with what is saved."""
    submission = access.submission_for(request.user, submission_id)
    require_marker(request.user, submission)
    form = DecisionForm(submission.assignment.current_criteria().scheme, request.GET)
    try:
        if not form.is_valid():
            raise ValidationError(list(form.errors.as_data().values()))
        value = grades.running_total(form.choice(), form.scheme, submission)
    except ValidationError as refusal:
        return render(request, "cies/grading/total.html", {"refusal": refusal.messages[0]})
    context = {"value": value, "needs_reason": _needs_reason(value, submission), "is_live": True}
    return render(request, "cies/grading/total.html", context)
