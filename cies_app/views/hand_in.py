"""The hand-in form, for a student or for a teacher on a student's behalf."""

from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from cies_app.forms.submissions import HandInForm, HandInForStudentForm
from cies_app.models import Assignment
from cies_app.services import access, hand_in, uploads
from cies_app.services.feedback import attempts_at
from cies_app.services.terms import terms_for
from cies_app.views.pages import errors_shown_on, page
from cies_app.views.uploads import receive_upload
from grading.media.screening import Limits

PICTURE_NAMES = {Limits().pixels: "4K", 1920 * 1080: "1080p", 1280 * 720: "720p"}


def hand_in_page(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    student = request.user

    def respond(form: HandInForm) -> HttpResponse:
        if receipt := _receipt(request, assignment, form):
            return receipt
        terms, now = terms_for(student, assignment), timezone.now()
        criteria = assignment.current_criteria().criteria
        context = {
            **_form_context(request, assignment, form),
            "criteria": criteria,
            "sound_is_enough": not criteria.minds("no_video"),
            "attempts": attempts_at(student, assignment),
            "terms": terms,
            "obstacle": terms.obstacle(now),
            "overdue": terms.is_late(now),
        }
        return render(request, "cies/hand_in.html", context)

    return receive_upload(request, HandInForm, hand_in.refuse_if_too_large, respond)


@transaction.non_atomic_requests
@csrf_exempt
@page("GET", "POST")
def hand_in_for(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = access.assignment_for(request.user, assignment_id)
    new_form = partial(HandInForStudentForm, access.students_of(request.user, assignment.course))

    def respond(form: HandInForm) -> HttpResponse:
        return _receipt(request, assignment, form) or render(
            request, "cies/hand_in_for.html", _form_context(request, assignment, form)
        )

    return receive_upload(request, new_form, hand_in.refuse_if_too_large, respond)


def _receipt(request: HttpRequest, assignment: Assignment, form: HandInForm) -> HttpResponse | None:
    if form.is_valid():
        student = form.cleaned_data.get("student", request.user)
        with errors_shown_on(form, "recording"):
            recording = form.cleaned_data["recording"]
            kept = uploads.send_whole(request.user, student, assignment, recording)
            return redirect("cies:submission", kept.pk)
    return None


def _form_context(request: HttpRequest, assignment: Assignment, form: HandInForm) -> dict[str, Any]:
    limits = hand_in.recording_limits()
    return {
        "course": assignment.course,
        "assignment": assignment,
        "form": form,
        "open_uploads": uploads.open_uploads(request.user, assignment).filter(arrived_at=None),
        "arrivals": uploads.arrived_without_receipt(request.user, assignment),
        "most_bytes": limits.bytes,
        "most_minutes": limits.seconds / 60,
        "most_picture": PICTURE_NAMES.get(limits.pixels, f"{limits.pixels / 1e6:.1f} MP"),
        "too_large": hand_in.too_large(),
    }
