"""Stepping through the class on one point or row. Without a script, each step is a plain form."""

from typing import NamedTuple
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from cies_app.services import access
from cies_app.services.by_point import questions
from cies_app.services.by_point.answers import answer
from cies_app.services.by_point.excerpts import Part
from cies_app.services.by_point.questions import Question
from cies_app.services.by_point.steps import answered_steps, steps_for
from cies_app.services.shared.names import name_for_markers
from cies_app.views.by_point.forms import AnswerForm
from cies_app.views.common.pages import page
from cies_app.views.desk.points import TICK_KEYS

MAX_DIGIT = 9


class Option(NamedTuple):
    value: str
    key: str
    # These are of a level. The template words a point's status.
    label: str = ""
    description: str = ""
    points: str = ""


@page("GET", "POST")
def step_through(request: HttpRequest, assignment_id: UUID, point_key: str) -> HttpResponse:
    teacher = request.user
    assignment = access.assignment_for(teacher, assignment_id)
    question = questions.question_for(teacher, assignment, point_key)
    if request.method == "POST":
        return _answer(request, question)
    every = questions.questions_of(teacher, assignment)
    parts = dict(Part.choices) | {q.key: q.title for q in every if not (q.row or q.misconception)}
    part = request.GET["play"] if request.GET.get("play") in parts else Part.MIDDLE
    again = "marked" in request.GET
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "question": question,
        "steps": (answered_steps if again else steps_for)(teacher, question, part),
        "options": _options(question),
        "again": again,
        "left": questions.counted(questions.waiting_on(teacher, question)),
        "most": questions.MAX_COUNTED,
        "following": next(iter(every[every.index(question) + 1 :]), None),
        "parts": parts,
        "part": part,
    }
    return render(request, "cies/by_point/steps.html", context)


def _options(question: Question) -> list[Option]:
    if (row := question.row) is None:
        return [Option(status, key) for status, key in TICK_KEYS.items()]
    scored = row in question.assignment.current_criteria().scheme.scored_rows
    return [
        Option(
            str(at),
            str(digit) if digit <= MAX_DIGIT else "",
            row.levels[at],
            row.descriptions[at] if row.descriptions else "",
            str(row.points[at]) if scored else "",
        )
        for digit, at in enumerate(reversed(range(len(row.levels))), 1)
    ]


def _answer(request: HttpRequest, question: Question) -> HttpResponse:
    if not (form := AnswerForm(request.POST)).is_valid():
        raise BadRequest
    shown, given, played = (form.cleaned_data[name] for name in ("member", "answer", "played"))
    try:
        outcome = answer(request.user, question, shown, given, played)
    except ValidationError:
        raise BadRequest from None
    skipped = {
        str(each.pk): f"{name_for_markers(each.student, question.assignment)}: {cause}"
        for each, cause in outcome.skipped
    }
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"done": [each.pk for each in outcome.done], "skipped": skipped})
    for cause in skipped.values():
        messages.warning(request, cause)
    return redirect(request.get_full_path())
