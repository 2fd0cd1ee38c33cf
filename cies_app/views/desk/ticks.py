"""A tick, as a plain form that leads back to its point on the desk."""

from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from cies_app.forms.marking import TickForm
from cies_app.models import PointStatus
from cies_app.services.ticking import ticks
from cies_app.views.common.pages import page
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.desk.desk import marked_submission


@page("POST")
def tick(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    submission = marked_submission(request, submission_id)
    if not (form := TickForm(request.POST)).is_valid():
        raise BadRequest
    key, status, seconds = (form.cleaned_data[name] for name in ("key", "status", "seconds"))
    with refusal_announced(request):
        if form.cleaned_data["undo"]:
            ticks.untick(request.user, submission, key)
        else:
            # To pick a passage is to say that the point is made there.
            status = status or (PointStatus.COVERED if seconds is not None else "")
            ticks.tick(request.user, submission, key, status, seconds)
    return redirect(f"{reverse('cies:submission', args=[submission.pk])}#point-{key}")
