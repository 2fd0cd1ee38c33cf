"""A student's appeal, a teacher's answer and a course's list of both."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.adapter import Role
from cies_app.forms.appeals import AnswerForm, AppealForm
from cies_app.models import Submission
from cies_app.services import access, appeals
from cies_app.views.common.pages import errors_shown_on, page, posted

APPEALS_ON_A_PAGE = 50


@page("GET", "POST")
def appeal(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    obstacle = appeals.obstacle_to_appealing(request.user, submission)
    form = AppealForm(posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            appeals.appeal(request.user, submission, form.cleaned_data["text"])
            messages.success(request, _("Your appeal has been sent to your teachers."))
            return redirect("cies:submission", submission.pk)
    context = {**_whereabouts(submission), "form": form, "obstacle": obstacle}
    return render(request, "cies/appeal.html", context)


@page("POST")
def answer(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    access.require(Role.TEACHER, request.user, submission.assignment.course)
    form = AnswerForm(request.POST)
    if "appeal" in form.errors:
        raise Http404
    if form.is_valid():
        with errors_shown_on(form):
            typed = form.cleaned_data
            appeals.answer(request.user, submission, typed["appeal"], typed["answer"])
            messages.success(request, _("The student can now read your answer."))
            return redirect("cies:submission", submission.pk)
    context = {**_whereabouts(submission), "refused_answer": form}
    return render(request, "cies/appeal_answer.html", context)


@page("GET")
def appeals_of_course(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    listed = Paginator(appeals.appeals_in(request.user, course), APPEALS_ON_A_PAGE)
    context = {
        "course": course,
        "appeals": listed.get_page(request.GET.get("page")),
        "open_count": appeals.open_in(request.user, course).count(),
    }
    return render(request, "cies/appeals.html", context)


def _whereabouts(submission: Submission) -> dict[str, object]:
    assignment = submission.assignment
    return {"course": assignment.course, "assignment": assignment, "submission": submission}
