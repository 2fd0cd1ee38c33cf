"""Watching and marking: one submission at the desk, or a class on one point."""

from django.urls import path

from cies_app.urls.prefixes import ASSIGNMENT, SUBMISSION
from cies_app.views.by_point import questions, steps
from cies_app.views.by_point.totals import save_totals
from cies_app.views.desk import (
    comments,
    draft,
    feedback_wording,
    hand_in_changes,
    presence,
    review,
    ticks,
    totals,
)
from cies_app.views.player import media, slides

COMMENT = SUBMISSION + "comments/<uuid:comment_key>/"

urlpatterns = [
    path(ASSIGNMENT + "by-point/", questions.list_questions, name="by_point"),
    path(ASSIGNMENT + "by-point/<slug:point_key>/", steps.step_through, name="by_point_steps"),
    path(ASSIGNMENT + "totals/", save_totals, name="by_point_totals"),
    path(SUBMISSION + "video/", media.video, name="video"),
    path(SUBMISSION + "poster/", media.poster, name="poster"),
    path(SUBMISSION + "slides/<int:second>/", slides.slide_picture, name="slide_picture"),
    path(SUBMISSION + "captions/", media.captions, name="captions"),
    path(SUBMISSION + "total/", totals.total, name="total"),
    path(SUBMISSION + "draft/", draft.draft, name="draft"),
    path(SUBMISSION + "release/", review.release, name="release"),
    path(SUBMISSION + "try-again/", review.try_again, name="try_again"),
    path(SUBMISSION + "comments/", comments.save_comment, name="save_comment"),
    path(SUBMISSION + "comments/delete/", comments.delete_comment, name="delete_comment"),
    path(SUBMISSION + "comments/spoken/", comments.add_spoken_comment, name="add_spoken_comment"),
    path(COMMENT, comments.spoken_comment, name="spoken_comment"),
    path(COMMENT + "recording/", media.comment_recording, name="comment_recording"),
    path(SUBMISSION + "comment-bank/", comments.change_bank, name="comment_bank"),
    path(SUBMISSION + "tick/", ticks.tick, name="tick"),
    path(SUBMISSION + "reword/", feedback_wording.reword_feedback, name="reword_feedback"),
    path(SUBMISSION + "presence/", presence.still_here, name="presence"),
    path(SUBMISSION + "change/", hand_in_changes.change_hand_in, name="change_hand_in"),
]
