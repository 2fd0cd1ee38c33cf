from collections import Counter
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from cies_app.adapter import get_adapter
from cies_app.models import Assignment, Submission, Verdict
from cies_app.models.review.queue_entries import BLIND
from cies_app.models.submissions import QUEUE_STATES, Hold
from cies_app.services import access
from cies_app.services.queue_entries.tallies import NOBODY
from cies_app.services.queues import markers, missing
from cies_app.services.queues.queue import Counts, Queue, next_to_review, queue_of
from cies_app.services.queues.selection import LONGEST_SEARCH, Selection
from cies_app.services.queues.workloads import handed_in
from cies_app.views.common.pages import page

State = Submission.State
USUAL_STATES = [State.ASSESSED, State.DECIDED, State.RELEASED]
SORTS = {
    "": _("Look closely first"),
    "time": _("Oldest first"),
    "-time": _("Newest first"),
    "name": _("By name"),
    "verdict": _("By verdict"),
    "-doubt": _("Most doubt first"),
    "doubt": _("Least doubt first"),
    "-problem": _("Problems first"),
    "-late": _("Late first"),
    "marker": _("By marker"),
    "state": _("By state"),
}
FLAGS = {"look_closely": _("Look closely"), "has_problems": _("Problem"), "late": _("Late")}


def progress_bar(by_state: Counter[str]) -> list[tuple[str, str, str]]:
    """The state, start and width of each stretch. What is still in analysis stays bare."""
    stretches, start, total = [], 0, handed_in(by_state)
    for state in (State.RELEASED, State.DECIDED, State.ASSESSED, State.FAILED):
        if size := by_state[state]:
            stretches.append((state.value, f"{start / total:.2%}", f"{size / total:.2%}"))
            start += size
    return stretches


def _summary(request: HttpRequest, assignment: Assignment, queue: Queue) -> dict[str, Any]:
    by_state = queue.overall.by("state")
    return {
        "course": assignment.course,
        "assignment": assignment,
        "by_state": by_state,
        "handed_in": handed_in(by_state),
        "in_analysis": by_state[State.WAITING] + by_state[State.ANALYSING],
        "to_review": by_state[State.ASSESSED] + by_state[State.FAILED],
        "bar": progress_bar(by_state),
        "first": next_to_review(request.user, assignment),
    }


def _filters(
    request: HttpRequest, assignment: Assignment, queue: Queue, selection: Selection
) -> dict[str, Any]:
    states, verdicts = queue.counts.by("state"), queue.counts.by("verdict")
    in_any_state = states.total()
    # Withdrawn work never counts, and must be found all the same.
    states[Hold.WITHDRAWN] = Counts(queue.counts.kinds, {}).by("state")[Hold.WITHDRAWN]
    listed = [s for s in QUEUE_STATES if s in USUAL_STATES or states[s] or s == selection.state]
    name_of, teachers = get_adapter().name_of, markers.markers_of(request.user, assignment.course)
    return {
        "states": [(each.value, each.label, states[each]) for each in listed],
        "in_any_state": in_any_state,
        "verdicts": [
            (value, label, verdicts[value])
            for value, label in (*Verdict.choices, (BLIND, _("Verdict hidden")))
        ],
        "flags": [
            (name, label, queue.counts.by(name)[True], getattr(selection, name))
            for name, label in FLAGS.items()
        ],
        "superseded": queue.overall.by("counts")[False],
        "markers": [*((str(each.pk), name_of(each)) for each in teachers), (NOBODY, _("Nobody"))],
        "several_markers": len(teachers) > 1 or assignment.double_marking,
        "sorts": SORTS.items(),
        "longest_search": LONGEST_SEARCH,
    }


@access.asked_once()
def queue_context(request: HttpRequest, assignment: Assignment) -> dict[str, Any]:
    """All that `parts/queue_list.html` needs, on whichever page. A 404 for all but teachers."""
    selection = Selection.read(request.GET)
    queue = queue_of(request.user, assignment, selection, request.GET.get("page"))
    return {
        "queue": queue,
        "selection": selection,
        "query": urlencode(selection.query),
        "narrowed": bool(selection.query.keys() - {"sort"}),
        **_summary(request, assignment, queue),
        **_filters(request, assignment, queue, selection),
    }


@require_safe
def queue_page(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    return render(request, "cies/queue.html", queue_context(request, assignment))


@page("GET")
def not_handed_in(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = access.assignment_for(request.user, assignment_id)
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "missing": missing.missing_from(request.user, assignment, request.GET.get("page")),
    }
    return render(request, "cies/missing.html", context)
