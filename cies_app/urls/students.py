"""Handing in, and what follows for the student."""

from django.urls import path

from cies_app.urls.prefixes import ASSIGNMENT, COURSE, SUBMISSION
from cies_app.views.submissions import appeals, hand_in, practice, submissions, tus

urlpatterns = [
    path(ASSIGNMENT + "hand-in-for/", hand_in.hand_in_for, name="hand_in_for"),
    path(ASSIGNMENT + "uploads/", tus.new_upload, name="new_upload"),
    path(ASSIGNMENT + "practice/", practice.practise, name="practice"),
    path(
        ASSIGNMENT + "practice/uploads/",
        tus.new_upload,
        {"practice": True},
        name="new_practice_upload",
    ),
    path("uploads/<uuid:upload_id>/", tus.upload, name="upload"),
    path(SUBMISSION, submissions.submission, name="submission"),
    path(SUBMISSION + "status/", submissions.status, name="status"),
    path(SUBMISSION + "print/", submissions.printable, name="print_feedback"),
    path(SUBMISSION + "delete/", practice.delete, name="delete_practice"),
    path(SUBMISSION + "appeal/", appeals.appeal, name="appeal"),
    path(SUBMISSION + "appeal/answer/", appeals.answer, name="answer_appeal"),
    path(COURSE + "appeals/", appeals.appeals_of_course, name="appeals"),
]
