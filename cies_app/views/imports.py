"""The page on which a teacher brings in a class's videos, and the steps of an import."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt

from cies_app.forms.imports import ChoicesForm
from cies_app.models import Assignment, ImportEntry
from cies_app.services.imports import checking, handing_in, staging
from cies_app.services.learning import past_import
from cies_app.views.import_files import (
    full_disk_explained_to_a_teacher,
    page_of,
    sending_context,
    stage_files,
    taught,
)
from cies_app.views.pages import page, status_of
from cies_app.views.refusals import refusal_announced

State = ImportEntry.State

# Each has a list of the whole class, and is a field that counts against Django's limit.
CHOICES_AT_ONCE = 25
OTHER_FIELDS = 3
# Both well under the minute after which proxies give up. A plain form needs a press for each step.
SCRIPTED_STEP_SECONDS = 2
PLAIN_STEP_SECONDS = 25


@csrf_exempt
@page("GET", "POST")
def bring_in(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = taught(request, assignment_id)
    if request.method != "POST":
        return render(request, "cies/import.html", _context(request, assignment))
    return stage_files(request, assignment)


@page("POST")
def choose(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = taught(request, assignment_id)
    form = ChoicesForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest()
    with refusal_announced(request):
        checking.choose(request.user, assignment, form.choices())
        if last_seen := form.cleaned_data["go_on"]:
            checking.go_on(request.user, assignment, last_seen)
    back = page_of(assignment)
    if key := form.cleaned_data["change"]:
        return redirect(f"{back}?first={key}#student-{key}")
    return redirect(f"{back}?page={number}" if (number := form.cleaned_data["page"]) else back)


@page("POST")
def step(request: HttpRequest, assignment_id: UUID, past: bool = False) -> HttpResponse:
    assignment = taught(request, assignment_id)
    scripted = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    seconds = SCRIPTED_STEP_SECONDS if scripted else PLAIN_STEP_SECONDS
    work = past_import.import_some if past else handing_in.hand_in_some
    try:
        with full_disk_explained_to_a_teacher():
            left = work(request.user, assignment, seconds)
    except ValidationError as error:
        if scripted:
            return JsonResponse({"error": error.messages[0]}, status=status_of(error))
        messages.error(request, error.messages[0])
    return JsonResponse({"left": left}) if scripted else redirect(page_of(assignment, past))


@page("POST")
def finish(request: HttpRequest, assignment_id: UUID, past: bool = False) -> HttpResponse:
    assignment = taught(request, assignment_id)
    staging.finish(request.user, assignment, past)
    return redirect("cies:past_videos" if past else "cies:assignment", assignment.pk)


def _context(request: HttpRequest, assignment: Assignment) -> dict[str, Any]:
    overview = checking.overview(request.user, assignment)
    context = {
        **sending_context(assignment),
        "overview": overview,
        "has_files": bool(overview and overview.last_entry),
    }
    if overview is None:
        return context
    rows = {state: overview.by_state.get(state, []) for state in State.values}
    first = request.GET.get("first")
    undecided = sorted(rows[State.UNDECIDED], key=lambda entry: str(entry.pk) != first)
    most_fields = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS or CHOICES_AT_ONCE + OTHER_FIELDS
    at_once = max(1, min(CHOICES_AT_ONCE, most_fields - OTHER_FIELDS))
    shown = Paginator(undecided, at_once).get_page(request.GET.get("page"))
    done = rows[State.HANDED_IN] + rows[State.ALREADY_THERE]
    return context | {
        "rows": rows,
        "done": done,
        "page": shown,
        "choices": [(entry, overview.suggestions_for(entry)) for entry in shown],
        "settled": len(done) + len(rows[State.REFUSED]),
        "still_open": any(rows[state] for state in (State.UNDECIDED, State.MATCHED, State.QUEUED)),
        "skip": checking.SKIP,
        # Once, not once for each file.
        "class_options": render_to_string(
            "cies/parts/import_options.html", {"users": overview.students}
        ),
    }
