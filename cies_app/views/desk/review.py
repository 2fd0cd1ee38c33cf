"""Deciding on one submission, and releasing it."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from cies_app.forms.marking import DecisionForm, SeenForm
from cies_app.i18n.punctuation import run_on
from cies_app.models import Decision, Submission, Verdict
from cies_app.services import access, double_marking, review
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import require_marker
from cies_app.services.queues.queue import next_to_review
from cies_app.services.recordings import progress
from cies_app.services.release import release_to_student
from cies_app.services.shared.names import name_for_markers
from cies_app.services.ticking.ticks import past_ticks
from cies_app.views.common.pages import page
from cies_app.views.desk.desk import marked_submission, render_desk
from cies_app.views.desk.scored_comments import save_scored_comment


def review_page(request: HttpRequest, submission: Submission) -> HttpResponse:
    require_marker(request.user, submission)
    if request.method != "POST":
        return render_desk(request, submission)
    if "scored_comment" in request.POST:
        return save_scored_comment(request, submission)
    form = DecisionForm(submission.assignment.current_criteria().scheme, request.POST)
    stale = False
    if form.is_valid():
        try:
            return _save(request, submission, form)
        except ValidationError as error:
            form.add_error(None, error)
            stale = isinstance(error, review.StalePage)
    # Read afresh, so that the page shows what stood in the way.
    current = access.submission_for(request.user, submission.pk)
    return render_desk(request, current, refused=form, stale=stale)


def _save(request: HttpRequest, submission: Submission, form: DecisionForm) -> HttpResponse:
    teacher, and_release = request.user, "release" in request.POST
    arguments = teacher, submission, past_ticks(submission, form.seen()), form.given()
    if form.cleaned_data["as_mark"]:
        decision = double_marking.give_mark(*arguments)
    else:
        decision = review.decide(*arguments, and_release=and_release, comments=form.comments())
    notes = [_outcome(submission, decision)]
    if decision and decision.how == Decision.How.BLIND and decision.assessment:
        verdict = Verdict(decision.assessment.verdict).label
        notes.append(_("The hidden verdict was: %(verdict)s.") % {"verdict": verdict})
    following = None
    if "next" in request.POST:
        following = next_to_review(teacher, submission.assignment, submission)
        if following is None:
            notes.append(_("Nothing else is waiting for you."))
    messages.success(request, run_on(notes))
    return redirect("cies:submission", following or submission.pk)


def _outcome(submission: Submission, decision: Decision | None) -> str:
    """It names the student, since it may be read on the next one's page."""
    names = {"student": name_for_markers(submission.student, submission.assignment)}
    if decision is None:
        if marks_on(submission).sealed:
            return _("%(student)s: your mark is saved.") % names
        return _("%(student)s: the two marks differ, so a teacher must moderate.") % names
    names["grade"] = decision.label
    if submission.state == Submission.State.RELEASED:
        return _("%(student)s: %(grade)s. The grade is released.") % names
    if decision.settled == Decision.Settled.AGREED:
        return _("%(student)s: %(grade)s. Both markers agree; it is ready to release.") % names
    return _("%(student)s: %(grade)s. Saved, and ready to release.") % names


@page("POST")
def release(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = marked_submission(request, submission_id)
    again = submission.state == Submission.State.RELEASED
    form = SeenForm(request.POST)
    form.full_clean()
    try:
        seen = past_ticks(submission, form.seen())
        release_to_student(request.user, submission, seen, form.comments())
        if not again:
            messages.success(request, _("The grade is released."))
        elif any(form.comments().values()) or not form.comments():
            messages.success(request, _("The comments are released."))
        else:
            messages.warning(request, _("You ticked no comment, so none was released."))
    except ValidationError as error:
        messages.error(request, f"{_('Nothing was released.')} {error.messages[0]}")
    return redirect("cies:submission", submission.pk)


@page("POST")
def try_again(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = marked_submission(request, submission_id)
    progress.try_again(request.user, submission)
    return redirect("cies:submission", submission.pk)
