"""A submission's playback copy, poster and captions. No page serves the original, with its tags."""

from urllib.parse import quote, urlsplit
from uuid import UUID

from django.core.exceptions import ImproperlyConfigured
from django.db.models.fields.files import FieldFile
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotFound,
    HttpResponseRedirect,
)

from cies_app.conf import setting
from cies_app.models import Comment, Submission
from cies_app.services import access
from cies_app.services.marking import presence
from cies_app.services.recordings import rebuilding, spoken_comments
from cies_app.views.common.pages import page
from cies_app.views.player.byte_ranges import ranged_response
from cies_app.views.player.captions import web_vtt


@page("GET")
def video(request: HttpRequest, submission_id: UUID) -> HttpResponseBase:
    submission = access.submission_for(request.user, submission_id)
    if not _is_there(submission, submission.playback, submission.playback_size):
        return HttpResponseNotFound()
    presence.record_view(request.user, submission, "file")
    return _deliver(request, submission.playback, submission.playback_type)


@page("GET")
def poster(request: HttpRequest, submission_id: UUID) -> HttpResponseBase:
    submission = access.submission_for(request.user, submission_id)
    if not _is_there(submission, submission.poster):
        return HttpResponseNotFound()
    return _deliver(request, submission.poster, "image/jpeg")


@page("GET")
def comment_recording(
    request: HttpRequest, submission_id: UUID, comment_key: UUID
) -> HttpResponseBase:
    submission = access.submission_for(request.user, submission_id)
    comment = spoken_comments.spoken_comment_for(request.user, submission, comment_key)
    if comment.voice != Comment.Voice.READY or not rebuilding.is_whole(comment.recording, None):
        raise Http404
    return _deliver(request, comment.recording, spoken_comments.CONTENT_TYPE)


@page("GET")
def captions(request: HttpRequest, submission_id: UUID) -> HttpResponse:
    assessment = access.submission_for(request.user, submission_id).assessment
    if assessment is None:
        raise Http404
    return HttpResponse(
        web_vtt(assessment.findings.transcript),
        content_type="text/vtt; charset=utf-8",
        headers={"X-Content-Type-Options": "nosniff"},
    )


def _is_there(submission: Submission, file: FieldFile, size: int | None = None) -> bool:
    """A lost one is no `Http404`, which would roll the request for a new copy back."""
    if not file:
        raise Http404
    if not (whole := rebuilding.is_whole(file, size)):
        rebuilding.rebuild_playback(submission, file)
    return whole


def _deliver(request: HttpRequest, file: FieldFile, content_type: str) -> HttpResponseBase:
    if setting("DELIVERY") == "nginx":
        inside = f"{setting('NGINX_LOCATION').rstrip('/')}/{quote(str(file))}"
        return HttpResponse(content_type=content_type, headers={"X-Accel-Redirect": inside})
    if setting("DELIVERY") == "signed_url":
        if not urlsplit(url := file.url).query:
            raise ImproperlyConfigured('The storage in CIES["STORAGE"] does not sign its URLs.')
        return HttpResponseRedirect(url)
    return ranged_response(request, file, content_type)
