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
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.csrf import csrf_exempt

from cies_app.forms.base import can_be_listed
from cies_app.forms.imports import ChoicesForm
from cies_app.models import Assignment, ImportEntry
from cies_app.services import access
from cies_app.services.imports import checking, handing_in, staging
from cies_app.services.past_videos import past_import
from cies_app.services.shared.names import searchable_name
from cies_app.views.common.pages import page, status_of
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.imports.import_files import (
    full_disk_explained_to_a_teacher,
    page_of,
    sending_context,
    stage_files,
    taught,
)

State = ImportEntry.State

# Each can have a list of the whole class, and its fields count against Django's limit.
CHOICES_AT_ONCE = 25
FIELDS_OF_A_CHOICE, OTHER_FIELDS = 2, 3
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
    typed, unsettled = form.typed_names(), {}
    with refusal_announced(request):
        checking.choose(request.user, assignment, form.choices())
        unsettled = checking.search(request.user, assignment, typed)
        last_seen, chosen = form.cleaned_data["go_on"], [*form.choices(), *typed]
        if last_seen and checking.go_on(request.user, assignment, last_seen, chosen):
            held = _(
                "You chose a student who already has a hand-in, so that file is still under "
                "Matched. Hand it in as their newest attempt, or change it."
            )
            messages.warning(request, held)
    for entry_key, match in unsettled.items():
        level = messages.INFO if match.candidates else messages.WARNING
        messages.add_message(request, level, _found(typed[entry_key], len(match.candidates)))
    back = page_of(assignment)
    if key := form.cleaned_data["change"] or next(iter(unsettled), None):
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


def _found(name: str, count: int) -> str:
    if not count:
        text = _("No student of this course fits “%(name)s”.")
    elif count > checking.MAX_SUGGESTIONS:
        text = _("%(count)d students fit “%(name)s”. Type more of the name.")
    else:
        text = ngettext(
            "%(count)d student fits “%(name)s”. Choose from the file's list.",
            "%(count)d students fit “%(name)s”. Choose from the file's list.",
            count,
        )
    return text % {"name": name, "count": count}


def _class_options(request: HttpRequest, assignment: Assignment) -> str | None:
    """Drawn once, not once for each file. None for a class too large for a list."""
    students = access.students_of(request.user, assignment.course)
    if not can_be_listed(students):
        return None
    in_order = sorted(students, key=searchable_name)
    return render_to_string("cies/parts/import_options.html", {"users": in_order})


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
    at_once = CHOICES_AT_ONCE
    if most_fields := settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:
        at_once = max(1, min(at_once, (most_fields - OTHER_FIELDS) // FIELDS_OF_A_CHOICE))
    shown = Paginator(undecided, at_once).get_page(request.GET.get("page"))
    done = rows[State.HANDED_IN] + rows[State.ALREADY_THERE]
    return context | {
        "rows": rows,
        "done": done,
        "page": shown,
        "choices": checking.with_suggestions(request.user, assignment.course, shown),
        "settled": len(done) + len(rows[State.REFUSED]),
        "still_open": any(rows[state] for state in (State.UNDECIDED, State.MATCHED, State.QUEUED)),
        "skip": checking.SKIP,
        "class_options": _class_options(request, assignment) if undecided else None,
    }
