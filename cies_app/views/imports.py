"""The page on which a teacher brings in a class's videos, and what its forms and script post to."""

import shutil
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import TooManyFilesSent, ValidationError
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from cies_app.adapter import Role
from cies_app.forms.base import Form
from cies_app.forms.imports import ChoicesForm, PieceForm
from cies_app.models import Assignment, ImportEntry
from cies_app.services import access
from cies_app.services.disk import DiskFull, full_disk_explained
from cies_app.services.imports import checking, handing_in, limits, staging
from cies_app.services.learning import past_import
from cies_app.views.pages import page, status_of
from cies_app.views.uploads import receive_upload

State = ImportEntry.State

PIECE_BYTES = 8 * 1024**2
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


def stage_files(request: HttpRequest, assignment: Assignment, past: bool = False) -> HttpResponse:
    """Those of a plain form."""

    def stage(form: Form) -> HttpResponse:
        if refusals := form.non_field_errors().as_data():
            raise refusals[0]
        if not (files := request.FILES.getlist("files")):
            raise ValidationError(_("Choose a ZIP or some videos."))
        for file in files:
            staging.add_whole(request.user, assignment, file, past)
        return _back(assignment, past=past)

    try:
        with full_disk_explained():
            return receive_upload(request, Form, limits.refuse_if_too_large, stage)
    except ValidationError as error:
        messages.error(request, _cause(error))
    except TooManyFilesSent:
        cause = _("Nothing was kept. Send at most %(most)d files at a time, or one ZIP of them.")
        messages.error(request, cause % {"most": settings.DATA_UPLOAD_MAX_NUMBER_FILES})
    return _back(assignment, past=past)


@page("POST")
def piece(request: HttpRequest, assignment_id: UUID, past: bool = False) -> HttpResponse:
    """The body is a piece of a file. The answer, to an empty one too, is how much has come."""
    assignment = taught(request, assignment_id)
    form = PieceForm(request.GET)
    if not form.is_valid() or int(request.META.get("CONTENT_LENGTH") or 0) > PIECE_BYTES:
        return HttpResponseBadRequest()
    offset = form.cleaned_data.pop("offset")
    try:
        with full_disk_explained(), TemporaryUploadedFile("piece", None, 0, None) as content:
            staged = staging.announce(request.user, assignment, **form.cleaned_data, past=past)
            shutil.copyfileobj(request, content)
            content.size = content.tell()
            content.seek(0)
            staging.add_piece(staged, offset, content)
    except ValidationError as error:
        return JsonResponse({"error": _cause(error)}, status=status_of(error))
    return JsonResponse({"received": staged.received})


@page("POST")
def choose(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = taught(request, assignment_id)
    form = ChoicesForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest()
    try:
        checking.choose(request.user, assignment, form.choices())
        if last_seen := form.cleaned_data["go_on"]:
            checking.go_on(request.user, assignment, last_seen)
    except ValidationError as error:
        messages.error(request, _cause(error))
    if key := form.cleaned_data["change"]:
        return _back(assignment, f"?first={key}#student-{key}")
    return _back(assignment, f"?page={number}" if (number := form.cleaned_data["page"]) else "")


@page("POST")
def step(request: HttpRequest, assignment_id: UUID, past: bool = False) -> HttpResponse:
    assignment = taught(request, assignment_id)
    scripted = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    seconds = SCRIPTED_STEP_SECONDS if scripted else PLAIN_STEP_SECONDS
    work = past_import.import_some if past else handing_in.hand_in_some
    try:
        with full_disk_explained():
            left = work(request.user, assignment, seconds)
    except ValidationError as error:
        if scripted:
            return JsonResponse({"error": _cause(error)}, status=status_of(error))
        messages.error(request, _cause(error))
    return JsonResponse({"left": left}) if scripted else _back(assignment, past=past)


@page("POST")
def finish(request: HttpRequest, assignment_id: UUID, past: bool = False) -> HttpResponse:
    assignment = taught(request, assignment_id)
    staging.finish(request.user, assignment, past)
    return redirect("cies:past_videos" if past else "cies:assignment", assignment.pk)


def taught(request: HttpRequest, assignment_id: UUID) -> Assignment:
    """Checked here as well as in the services, so that nobody else's body is ever read."""
    assignment = access.assignment_for(request.user, assignment_id)
    access.require(Role.TEACHER, request.user, assignment.course)
    return assignment


def _back(assignment: Assignment, place: str = "", past: bool = False) -> HttpResponse:
    return redirect(
        reverse("cies:past_videos" if past else "cies:import", args=[assignment.pk]) + place
    )


def _cause(error: ValidationError) -> str:
    if isinstance(error, DiskFull):
        return _("The site's disk is full. Tell its administrator, and go on when there is room.")
    return error.messages[0]


def sending_context(assignment: Assignment, past: bool = False) -> dict[str, Any]:
    """What `parts/import_files.html` needs."""
    page_name, piece_name = ("past_videos", "past_piece") if past else ("import", "import_piece")
    return {
        "course": assignment.course,
        "assignment": assignment,
        "files_url": reverse(f"cies:{page_name}", args=[assignment.pk]),
        "pieces_url": reverse(f"cies:{piece_name}", args=[assignment.pk]),
        "piece_bytes": PIECE_BYTES,
        "most_bytes": limits.most_bytes(),
        "most_files": limits.MOST_FILES,
        "most_files_at_once": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }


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
