"""Confirming, releasing and assigning many hand-ins: first a summary, and then the change."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.adapter import Role
from cies_app.forms.batches import read_keys, read_seen, write_seen
from cies_app.models import Assignment
from cies_app.services import access
from cies_app.services.queues import batches, bulk, markers
from cies_app.services.queues.selection import Selection
from cies_app.services.shared.names import label_for_markers
from cies_app.views.common.pages import page
from cies_app.views.common.refusals import refusal_announced


def _context(request: HttpRequest, assignment_id: UUID) -> dict[str, Any]:
    assignment = access.assignment_for(request.user, assignment_id)
    access.require(Role.TEACHER, request.user, assignment.course)
    selection = Selection.read(request.GET)
    queue = reverse("cies:assignment", args=[assignment.pk])
    return {
        "course": assignment.course,
        "assignment": assignment,
        "selection": selection,
        "most": bulk.MAX_AT_ONCE,
        "back": f"{queue}?{urlencode(selection.query)}".removesuffix("?"),
    }


@transaction.non_atomic_requests
@page("GET", "POST")
def in_bulk(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    context = _context(request, assignment_id)
    assignment, releasing = context["assignment"], request.GET.get("action") == "release"
    with refusal_announced(request):
        if step := request.POST.get("step"):
            if skipped := _act(request, assignment, step):
                return render(request, "cies/bulk_skipped.html", context | {"skipped": skipped})
        else:
            summarise = batches.to_release if releasing else batches.to_confirm
            keys = read_keys(request.POST.getlist("key"))
            limits = batches.LONG_LIST if "long" in request.GET else batches.SHORT_LIST
            summary = summarise(request.user, assignment, context["selection"], keys, limits)
            lines = [_tickable(each) for each in summary.lines]
            context |= {"summary": summary, "lines": lines, "releasing": releasing}
            return render(request, "cies/bulk.html", context)
    return redirect(context["back"])


def _tickable(line: batches.Line) -> tuple[Any, ...]:
    """Flat, since a template's lookups would be the larger part of each row's time."""
    row = line.submission
    name = label_for_markers(row.student, row.assignment)
    return write_seen(row.pk, line.seen), name, row.attempt, line.grade, line.label


def _act(request: HttpRequest, assignment: Assignment, step: str) -> list[Any]:
    """Returns what was skipped."""
    if not (seen := read_seen(request.POST.getlist("seen"))):
        raise ValidationError(_("Nothing was ticked, so nothing has changed."))
    if step == "release":
        outcome = batches.release(request.user, assignment, seen)
    else:
        outcome = batches.confirm(request.user, assignment, seen, and_release=step == "both")
    count = len(outcome.done)
    if step in ("release", "both"):
        note = ngettext("%(count)d grade is released.", "%(count)d grades are released.", count)
    else:
        note = ngettext(
            "%(count)d verdict is confirmed, and ready to release.",
            "%(count)d verdicts are confirmed, and ready to release.",
            count,
        )
    messages.success(request, note % {"count": count})
    return outcome.skipped


@page("GET", "POST")
def assign_markers(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    context = _context(request, assignment_id)
    teacher, assignment = request.user, context["assignment"]
    keys: list[UUID] = []
    with refusal_announced(request):
        keys = read_keys(request.POST.getlist("key"))
        if step := request.POST.get("step"):
            count = _assign(request, assignment, keys, step)
            note = ngettext(
                "The markers of %(count)d submission are saved.",
                "The markers of %(count)d submissions are saved.",
                count,
            )
            messages.success(request, note % {"count": count})
            return redirect(context["back"])
        keys = keys or batches.to_assign(teacher, assignment, context["selection"])
    context |= {
        "keys": keys,
        "markers": markers.markers_of(teacher, assignment.course),
    }
    return render(request, "cies/assign_markers.html", context)


def _assign(request: HttpRequest, assignment: Assignment, keys: list[UUID], step: str) -> int:
    teacher = request.user
    if step == "nobody":
        return markers.assign(teacher, assignment, keys, None)
    ticked = dict.fromkeys(request.POST.getlist("marker"))
    chosen = [markers.marker_for(teacher, assignment.course, key) for key in ticked]
    if len(chosen) == (2 if assignment.double_marking else 1):
        return markers.assign(teacher, assignment, keys, *chosen)
    return markers.share_evenly(teacher, assignment, keys, chosen)
