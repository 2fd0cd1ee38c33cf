from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cies_app.services import units
from cies_app.services.teaching_evaluation import access
from cies_app.services.teaching_evaluation.rating import open_tasks
from cies_app.services.teaching_evaluation.rounds import rounds_of
from cies_app.views.common.pages import page


@page("GET")
def overview(request: HttpRequest) -> HttpResponse:
    user = request.user
    rounds = list(rounds_of(user))
    context = {
        "tasks": open_tasks(user),
        "reports": list(access.own_reports(user)),
        "units": [
            (unit, [round for round in rounds if round.unit_id == unit.pk])
            for unit in units.units_run_by(user)
        ],
    }
    return render(request, "cies/teaching/overview.html", context)
