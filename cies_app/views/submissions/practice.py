"""Practice runs, on pages of their own so that nobody takes one for a hand-in."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from cies_app.adapter import Role
from cies_app.forms.submissions import HandInForm
from cies_app.models import Submission
from cies_app.services import access, practice
from cies_app.services.recordings.progress import phase_of, progress_of
from cies_app.services.students.development import development_to
from cies_app.services.students.feedback import advice_on, recording_problems
from cies_app.views.common.pages import page
from cies_app.views.player.transcript import evidence_of
from cies_app.views.submissions.upload_form import form_context, task_context, upload_page


@transaction.non_atomic_requests
@csrf_exempt
@page("GET", "POST")
def practise(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    student = request.user
    assignment = access.assignment_for(student, assignment_id)
    access.require(Role.STUDENT, student, assignment.course)

    def context(form: HandInForm) -> dict[str, Any]:
        return {
            **form_context(request, assignment, form, "practice", practice=True),
            **task_context(student, assignment),
            "runs": [(run, phase_of(run)) for run in practice.runs_of(student, assignment)],
            "runs_left": practice.runs_left(student, assignment),
            "obstacle": practice.obstacle_to_practising(student, assignment),
        }

    template = "cies/practice.html"
    return upload_page(request, assignment, HandInForm, template, context, practice=True)


def run_page(request: HttpRequest, run: Submission) -> HttpResponse:
    if request.method == "POST":
        raise Http404
    student, assignment = request.user, run.assignment
    advice = advice_on(student, run)
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "submission": run,
        "progress": progress_of(student, run),
        "problems": recording_problems(student, run),
        "advice": advice,
        "development": advice and development_to(student, run, advice.left_out),
        **(evidence_of(advice.evidence) if advice and advice.evidence else {}),
        "runs_left": practice.runs_left(student, assignment),
    }
    return render(request, "cies/practice_run.html", context)


@page("POST")
def delete(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    run = access.submission_for(request.user, submission_id)
    practice.delete_run(request.user, run)
    messages.success(request, _("The practice run is deleted."))
    return redirect("cies:practice", run.assignment_id)
