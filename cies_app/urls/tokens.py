"""A person's REST tokens, and those of the pages' own views that REST offers too."""

from inspect import unwrap

from django.urls import include, path

from cies_app.api.framework.relay import Download, Tus
from cies_app.urls.prefixes import ASSIGNMENT, SUBMISSION
from cies_app.views.accounts import tokens
from cies_app.views.player import media, slides
from cies_app.views.submissions import tus

# Unwrapped, since a page would take a program's language for the one that its owner reads.
_relayed = [
    path(SUBMISSION + "video/", Download.as_view(view=unwrap(media.video)), name="api_video"),
    path(SUBMISSION + "poster/", Download.as_view(view=unwrap(media.poster)), name="api_poster"),
    path(
        SUBMISSION + "captions/", Download.as_view(view=unwrap(media.captions)), name="api_captions"
    ),
    path(
        SUBMISSION + "slides/<int:second>/",
        Download.as_view(view=unwrap(slides.slide_picture)),
        name="api_slide_picture",
    ),
    path(
        SUBMISSION + "comments/<uuid:comment_key>/recording/",
        Download.as_view(view=unwrap(media.comment_recording)),
        name="api_comment_recording",
    ),
    path(ASSIGNMENT + "uploads/", Tus.as_view(view=tus.new_upload), name="api_new_upload"),
    path(
        ASSIGNMENT + "practice-runs/uploads/",
        Tus.as_view(view=tus.new_upload),
        {"practice": True},
        name="api_new_practice_upload",
    ),
    path("uploads/<uuid:upload_id>/", Tus.as_view(view=tus.upload), name="api_upload"),
]

urlpatterns = [path("tokens/", tokens.tokens, name="tokens"), path("api/v1/", include(_relayed))]
