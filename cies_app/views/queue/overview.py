"""A class's results, as plots and as spreadsheets."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cies_app.adapter import User
from cies_app.models import Assignment
from cies_app.services import access
from cies_app.services.results.class_points import MAX_MISSED, most_missed, passages_on
from cies_app.services.results.downloads import sheet_download
from cies_app.services.results.gradebook import assignment_sheet, course_sheet
from cies_app.services.results.overview import Overview, Results, overview_of
from cies_app.views.common.pages import page
from cies_app.views.queue import class_marks, class_plots


def _on_its_scheme(assignment: Assignment, results: Results) -> dict[str, Any]:
    scheme = assignment.current_criteria().scheme
    plots = [(row.title, class_plots.rubric_row(results, row)) for row in scheme.rubric]
    context: dict[str, Any] = {"rubric": [(title, plot) for title, plot in plots if plot]}
    if scheme.scale:
        context["levels"] = class_plots.levels(results, scheme.scale)
        context["off_scale"] = results.graded - sum(results.on(scheme.scale))
    return context


def _missed(teacher: User, found: Overview, chosen: Assignment | None) -> list[tuple[Any, ...]]:
    """Each with its assignment and its passages, which only a chosen assignment has."""
    if chosen:
        points = most_missed(found.by_assignment[chosen].points)
        passages = passages_on(teacher, chosen, points)
        return [(chosen, each, passages[each.point.key]) for each in points]
    missed = [
        (assignment, each, ())
        for assignment, results in found.by_assignment.items()
        for each in most_missed(results.points)
    ]
    return sorted(missed, key=lambda row: -row[1].missed / row[1].total)[:MAX_MISSED]


@page("GET")
def overview(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    found = overview_of(request.user, course)
    key = request.GET.get("assignment")
    chosen = next((each for each in found.by_assignment if str(each.pk) == key), None)
    results = found.by_assignment[chosen] if chosen else found.whole
    graded = [pair for pair in found.by_assignment.items() if pair[1].graded]
    in_view = [results] if chosen else found.by_assignment.values()
    context = {
        "course": course,
        "assignments": list(found.by_assignment),
        "chosen": chosen,
        "results": results,
        "grades": class_plots.grades(results),
        "histogram": class_marks.histogram(results),
        "points": [(each, class_marks.point_bar(each)) for each in results.points],
        "has_points": any(point.total for each in in_view for point in each.points),
        "missed": _missed(request.user, found, chosen),
        "weaknesses": class_plots.weaknesses(results),
        "progress": class_plots.progress(graded),
        **(_on_its_scheme(chosen, results) if chosen else {}),
    }
    return render(request, "cies/overview.html", context)


@page("GET")
def gradebook(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course, kind = access.course_for(request.user, course_id), request.GET.get("as", "xlsx")
    return sheet_download(course_sheet(request.user, course, kind), course.name, kind)


@page("GET")
def assignment_gradebook(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = access.assignment_for(request.user, assignment_id)
    kind = request.GET.get("as", "xlsx")
    return sheet_download(assignment_sheet(request.user, assignment, kind), assignment.title, kind)
