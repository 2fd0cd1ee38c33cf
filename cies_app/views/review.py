from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.adapter import Role
from cies_app.forms.submissions import DecisionForm, SeenForm
from cies_app.models import Grade, Submission
from cies_app.services import access, progress, review
from cies_app.services.feedback import recording_problems
from cies_app.services.history import history_of
from cies_app.services.queue import next_to_review
from cies_app.services.scoring import is_outdated
from cies_app.views.pages import errors_shown_on, page, posted
from cies_app.views.standing import standing_of
from cies_app.views.transcript import evidence_of


def review_page(request: HttpRequest, submission: Submission) -> HttpResponse:
    teacher = request.user
    access.require(Role.TEACHER, teacher, submission.assignment.course)
    form = DecisionForm(posted(request), initial=_standing(submission))
    if form.is_valid():
        with errors_shown_on(form):
            and_release = "release" in request.POST
            typed = {name: form.cleaned_data[name] for name in ("grade", "reason", "comment")}
            review.decide(
                teacher, submission, form.seen(), **typed, how=form.how(), and_release=and_release
            )
            saved = _("Your decision is saved. The student sees it once you release it.")
            messages.success(request, _("The grade is released.") if and_release else saved)
            return redirect("cies:submission", submission.pk)
    return _render(request, submission, form)


def _standing(submission: Submission) -> dict[str, str]:
    if decision := submission.decision:
        return {"grade": decision.grade, "reason": decision.reason, "comment": decision.comment}
    return {"grade": submission.verdict}


def _render(request: HttpRequest, submission: Submission, form: DecisionForm) -> HttpResponse:
    teacher, assignment, assessment = request.user, submission.assignment, submission.assessment
    seen = review.Seen.of(submission)
    stale = form.is_bound and form.seen() != seen
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "submission": submission,
        "assessment": assessment,
        "progress": progress.progress_of(teacher, submission),
        "failed_work": progress.failed_work(teacher, submission),
        "outdated": is_outdated(submission),
        "history": [s.row for s in history_of(teacher, submission) if s.kind == "decision"],
        "next": next_to_review(teacher, assignment, submission),
        **standing_of(teacher, submission),
        "problems": recording_problems(teacher, submission),
        "decidable": submission.state in review.DECIDABLE,
        "form": form,
        "seen": seen,
        # A choice made on a stale page is not carried over to a verdict it was not made on.
        "chosen": None if stale else form["grade"].value(),
        "grades": sorted(Grade.choices, key=lambda grade: grade[0] != submission.verdict),
    }
    if assessment:
        result = assessment.result
        context |= {
            "result": result,
            # Where the reasons are the checks, one list is enough.
            "show_checks": {each["message"] for each in result["checks"]} != set(result["reasons"]),
            **evidence_of(result),
        }
    return render(request, "cies/review.html", context)


@page("POST")
def release(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    form = SeenForm(request.POST)
    form.full_clean()
    try:
        review.release(request.user, submission, form.seen())
        messages.success(request, _("The grade is released."))
    except ValidationError as error:
        messages.error(request, f"{_('Nothing was released.')} {error.messages[0]}")
    return redirect("cies:submission", submission.pk)


@page("POST")
def try_again(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    progress.try_again(request.user, submission)
    return redirect("cies:submission", submission.pk)
