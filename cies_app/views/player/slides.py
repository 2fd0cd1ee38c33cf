"""A talk's slides on a page, each with what was said over it, and their pictures."""

from bisect import bisect_left
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotFound

from cies_app.models import Submission
from cies_app.services import access
from cies_app.services.recordings import rebuilding, slide_pictures
from cies_app.views.common.pages import page
from grading.assessment import Assessment
from grading.languages import join_words


@page("GET")
def slide_picture(request: HttpRequest, submission_id: UUID, second: int) -> HttpResponse:
    submission = access.submission_for(request.user, submission_id)
    if not submission.slide_pictures:
        raise Http404
    try:
        picture = slide_pictures.picture_at(submission, second)
    except slide_pictures.Lost:
        rebuilding.rebuild_features(Submission.objects.filter(pk=submission.pk))
        # An `Http404` would roll that request back.
        return HttpResponseNotFound()
    if picture is None:
        raise Http404
    return HttpResponse(picture, "image/jpeg", headers={"X-Content-Type-Options": "nosniff"})


def gallery_of(result: Assessment) -> list[dict[str, Any]]:
    middles = [(word.start + word.end) / 2 for word in result.transcript]
    gallery = []
    for slide in result.slides:
        first, stop = (bisect_left(middles, time) for time in (slide.start, slide.end))
        gallery.append(
            {
                **vars(slide),
                "second": int((slide.start + slide.end) / 2),
                "lines": slide.text.splitlines(),
                "speech": join_words(word.word for word in result.transcript[first:stop]),
            }
        )
    return gallery
