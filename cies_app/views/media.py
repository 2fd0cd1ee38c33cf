"""A submission's playback copy and poster. No page serves the original, with its location tags."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseBase

from cies_app.services import access
from cies_app.views.byte_ranges import ranged_response
from cies_app.views.pages import page


@page("GET")
def video(request: HttpRequest, submission_id: UUID) -> HttpResponseBase:
    submission = access.submission_for(request.user, submission_id)
    if not submission.playback:
        raise Http404
    return ranged_response(request, submission.playback, submission.playback_type)


@page("GET")
def poster(request: HttpRequest, submission_id: UUID) -> HttpResponseBase:
    submission = access.submission_for(request.user, submission_id)
    if not submission.poster:
        raise Http404
    return ranged_response(request, submission.poster, "image/jpeg")
