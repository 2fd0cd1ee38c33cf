from django.urls import path

from cies_app.api.teaching import endpoints

_UNIT = "units/<str:slug>/"
_ROUND = "rounds/<uuid:round_id>/"

urlpatterns = [
    path(route, endpoint.as_view(), name=f"api_teaching_{name}")
    for route, endpoint, name in [
        ("units/", endpoints.Units, "units"),
        (_UNIT + "index/", endpoints.Index, "index"),
        (_UNIT + "courses/", endpoints.Courses, "courses"),
        (_UNIT + "staff/", endpoints.Staff, "staff"),
        (_UNIT + "rounds/", endpoints.Rounds, "rounds"),
        (_UNIT + "past-ratings/", endpoints.PastRatings, "past_ratings"),
        (_ROUND, endpoints.OneRound, "round"),
        (_ROUND + "evaluations/", endpoints.Evaluations, "evaluations"),
        (_ROUND + "raters/", endpoints.Raters, "raters"),
        (_ROUND + "raters/<uuid:appraisal_id>/", endpoints.OneRater, "rater"),
        (_ROUND + "close/", endpoints.Close, "close"),
        (_ROUND + "reports.<slug:kind>", endpoints.RoundSheet, "round_sheet"),
        ("forms/", endpoints.Forms, "forms"),
        ("forms/<uuid:evaluation_id>/", endpoints.OneForm, "form"),
        ("reports/", endpoints.Reports, "reports"),
        ("reports/<uuid:evaluation_id>/", endpoints.OneReport, "report"),
    ]
]
