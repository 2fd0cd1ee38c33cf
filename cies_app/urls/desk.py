"""Watching and marking one submission."""

from django.urls import path

from cies_app.urls.prefixes import SUBMISSION
from cies_app.views import media, review

urlpatterns = [
    path(SUBMISSION + "video/", media.video, name="video"),
    path(SUBMISSION + "poster/", media.poster, name="poster"),
    path(SUBMISSION + "captions/", media.captions, name="captions"),
    path(SUBMISSION + "release/", review.release, name="release"),
    path(SUBMISSION + "try-again/", review.try_again, name="try_again"),
]
