"""What the pages that take a recording have in common."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from cies_app.adapter import User
from cies_app.forms.submissions import HandInForm
from cies_app.models import Assignment
from cies_app.services import hand_in, uploads
from cies_app.services.shared.rate_limits import RateLimited
from cies_app.services.students.task import task_for
from cies_app.views.common.pages import status_of
from cies_app.views.common.uploads import receive_upload
from grading.media.screening import Limits

PICTURE_NAMES = {Limits().pixels: "4K", 1920 * 1080: "1080p", 1280 * 720: "720p"}


def upload_page(
    request: HttpRequest,
    assignment: Assignment,
    new_form: Callable[..., HandInForm],
    template: str,
    context_with: Callable[[HandInForm], dict[str, Any]],
    *,
    practice: bool = False,
) -> HttpResponse:
    def respond(form: HandInForm) -> HttpResponse:
        refusal = None
        if form.is_valid():
            student = form.cleaned_data.get("student", request.user)
            file = form.cleaned_data["recording"]
            try:
                kept = uploads.send_whole(
                    request.user, student, assignment, file, practice=practice
                )
                return redirect("cies:submission", kept.pk)
            except ValidationError as error:
                form.add_error("recording", refusal := error)
        response = render(request, template, context_with(form))
        if isinstance(refusal, RateLimited):
            response.status_code = status_of(refusal)
            response["Retry-After"] = refusal.retry_after
        return response

    return receive_upload(request, new_form, hand_in.refuse_if_too_large, respond)


def form_context(
    request: HttpRequest,
    assignment: Assignment,
    form: HandInForm,
    url_name: str,
    *,
    practice: bool = False,
) -> dict[str, Any]:
    limits, sender = hand_in.recording_limits(), request.user
    tus_name = "new_practice_upload" if practice else "new_upload"
    unfinished = uploads.open_uploads(sender, assignment).filter(arrived_at=None)
    return {
        "course": assignment.course,
        "assignment": assignment,
        "practising": practice,
        "form": form,
        "form_url": reverse(f"cies:{url_name}", args=[assignment.pk]),
        "tus_url": reverse(f"cies:{tus_name}", args=[assignment.pk]),
        "open_uploads": unfinished.filter(practice=practice),
        "arrivals": uploads.arrived_without_receipt(sender, assignment).filter(practice=practice),
        "most_bytes": limits.bytes,
        "most_minutes": limits.seconds / 60,
        "most_picture": PICTURE_NAMES.get(limits.pixels, f"{limits.pixels / 1e6:.1f} MP"),
        "too_large": hand_in.too_large(),
    }


def task_context(student: User, assignment: Assignment) -> dict[str, Any]:
    task = task_for(student, assignment)
    return {
        "task": task,
        "criteria": task.criteria,
        "sound_is_enough": not task.criteria.considers("no_video"),
    }
