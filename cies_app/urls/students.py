"""Handing in, and what follows for the student."""

from django.urls import path

from cies_app.urls.prefixes import ASSIGNMENT, SUBMISSION
from cies_app.views import hand_in, submissions, tus

urlpatterns = [
    path(ASSIGNMENT + "hand-in-for/", hand_in.hand_in_for, name="hand_in_for"),
    path(ASSIGNMENT + "uploads/", tus.new_upload, name="new_upload"),
    path("uploads/<uuid:upload_id>/", tus.upload, name="upload"),
    path(SUBMISSION, submissions.submission, name="submission"),
    path(SUBMISSION + "status/", submissions.status, name="status"),
]
