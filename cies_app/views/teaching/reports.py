from math import inf
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cies_app.services import units
from cies_app.services.results.downloads import sheet_download
from cies_app.services.teaching_evaluation import access, export
from cies_app.services.teaching_evaluation.reports import change_in, comments_on, comparable
from cies_app.services.teaching_evaluation.scale import grade_of
from cies_app.views.common.pages import page
from cies_app.views.teaching.charts import indicator_chart, trend_chart


@page("GET")
def report(request: HttpRequest, evaluation_id: UUID) -> HttpResponse:
    report = access.report_for(request.user, evaluation_id)
    index, figures = report.round.index, report.figures
    context = {
        "report": report,
        "figures": figures,
        "method": report.round.method,
        "administers": units.administers(request.user, report.round.unit),
    }
    if figures:
        items = {item.code: item for item in index.items}
        ends = [end for end in (figures["low"], figures["high"]) if end is not None]
        means = {code: mean for code in items if (mean := figures["items"][code]) is not None}
        weakest = min(items, key=lambda code: means.get(code, inf))
        context |= {
            "weakest": items[weakest],
            "weakest_mean": means.get(weakest),
            "as_weak": [*means.values()].count(means.get(weakest)) - 1,
            "grades_within": list(dict.fromkeys(map(grade_of, ends))),
            "indicator_chart": indicator_chart(report),
            "trend_chart": trend_chart(report),
            "trend_is_mixed": not all(comparable(each, report) for each in figures["earlier"]),
            "change": change_in(report),
            "gains": [
                (items[each["code"]], figures["items"][each["code"]], each["gain"])
                for each in figures["gains"]
            ],
            "sections": [
                (part, [(item, figures["items"][item.code]) for item in part.items])
                for part in index.indicators
            ],
            "comments": comments_on(request.user, report),
        }
    return render(request, "cies/teaching/report.html", context)


@page("GET")
def report_sheet(request: HttpRequest, evaluation_id: UUID, kind: str) -> HttpResponse:
    report = access.report_for(request.user, evaluation_id)
    return sheet_download(export.report_sheet(request.user, report, kind), f"report {report}", kind)


@page("GET")
def round_sheet(request: HttpRequest, round_id: UUID, kind: str) -> HttpResponse:
    round = access.round_for(request.user, round_id)
    return sheet_download(export.round_sheet(request.user, round, kind), f"reports {round}", kind)


@page("GET")
def blank_sheet(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    unit = units.unit_for(request.user, slug)
    return sheet_download(export.blank_sheet(request.user, unit, kind), "past ratings", kind)
