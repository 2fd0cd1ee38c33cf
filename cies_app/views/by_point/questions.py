"""The list of an assignment's points and rows, with what is left to mark on each."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cies_app.services import access
from cies_app.services.by_point import questions
from cies_app.services.by_point.finishing import fully_marked
from cies_app.services.by_point.questions import counted
from cies_app.services.queues.queue import next_to_review
from cies_app.views.common.pages import page


@page("GET")
def list_questions(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    teacher = request.user
    assignment = access.assignment_for(teacher, assignment_id)
    left = [
        (each, counted(questions.waiting_on(teacher, each)))
        for each in questions.questions_of(teacher, assignment)
    ]
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "points": [(each, count) for each, count in left if not each.row],
        "rows": [(each, count) for each, count in left if each.row],
        "first": next((each for each, count in left if count), None),
        "hidden": counted(questions.with_hidden_verdict(teacher, assignment)),
        "totals": counted(fully_marked(teacher, assignment)),
        "first_at_desk": next_to_review(teacher, assignment),
        "most": questions.MAX_COUNTED,
    }
    return render(request, "cies/by_point/questions.html", context)
