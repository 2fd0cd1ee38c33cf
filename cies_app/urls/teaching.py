"""Evaluating a unit's teaching."""

from django.urls import path

from cies_app.views.teaching import index, overview, past_ratings, rating, reports, rounds

_UNIT = "units/<str:slug>/"
_ROUND = "rounds/<uuid:round_id>/"
_REPORT = "reports/<uuid:evaluation_id>/"

urlpatterns = [
    path("", overview.overview, name="teaching"),
    path(_UNIT + "index/", index.edit_index, name="teaching_index"),
    path(_UNIT + "rounds/new/", rounds.new_round, name="teaching_new_round"),
    path(_UNIT + "past-ratings/", past_ratings.bring_in, name="teaching_past_ratings"),
    path(_UNIT + "past-ratings.<slug:kind>", reports.blank_sheet, name="teaching_blank_sheet"),
    path(_ROUND, rounds.round_page, name="teaching_round"),
    path(_ROUND + "withdraw/", rounds.withdraw_rater, name="teaching_withdraw_rater"),
    path(_ROUND + "close/", rounds.close, name="teaching_close"),
    path(_ROUND + "remove/", past_ratings.remove, name="teaching_remove"),
    path(_ROUND + "reports.<slug:kind>", reports.round_sheet, name="teaching_round_sheet"),
    path("forms/<uuid:evaluation_id>/", rating.form, name="teaching_form"),
    path(_REPORT, reports.report, name="teaching_report"),
    path(_REPORT + "report.<slug:kind>", reports.report_sheet, name="teaching_report_sheet"),
]
