from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from cies_app.adapter import Role
from cies_app.forms.assignments import AssignmentForm
from cies_app.forms.assignments.folds import folds_of
from cies_app.forms.assignments.presets import with_preset
from cies_app.models import Assignment, Course
from cies_app.services import access
from cies_app.services.assignments import assignments, points, removal
from cies_app.services.assignments.consequences import Unconfirmed
from cies_app.services.assignments.forecast import forecast
from cies_app.services.assignments.presets import PRESETS
from cies_app.views.common.pages import announce_change, errors_shown_on, page, posted
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.queue.queue import queue_page
from cies_app.views.submissions.hand_in import hand_in_page


@transaction.non_atomic_requests
@csrf_exempt
@page("GET", "POST")
def assignment(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    """One address for the whole class: the queue for a teacher, the hand-in for a student."""
    assignment = access.assignment_for(request.user, assignment_id)
    if access.teaches(request.user, assignment.course):
        return queue_page(request, assignment)
    return hand_in_page(request, assignment)


def _starting_point(request: HttpRequest) -> tuple[str, assignments.Draft, Assignment | None]:
    """A preset with its name, or the copy of an assignment with its original."""
    if key := request.GET.get("copy"):
        try:
            original = access.assignment_for(request.user, UUID(key))
        except ValueError:
            raise Http404 from None
        return "", assignments.copy_of(request.user, original), original
    return *_preset(request.POST.get("preset") or request.GET.get("preset", "")), None


def _preset(name: str) -> tuple[str, assignments.Draft]:
    name = name if name in PRESETS else next(iter(PRESETS))
    return name, assignments.Draft(criteria=PRESETS[name].criteria)


def _form_page(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    folds = folds_of(context["form"])
    return render(request, "cies/assignment_form.html", context | {"folds": folds})


def _proposing(request: HttpRequest, course: Course, form: AssignmentForm) -> dict[str, Any]:
    """The form comes back as it was typed, with the model answer's points, and is not saved."""
    form.errors.clear()
    with errors_shown_on(form):
        answer = request.POST.get("model_answer", "")
        form.offer_points(points.proposed_points(request.user, course, answer))
    return {"proposed": not form.errors}


@page("GET", "POST")
def new_assignment(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    access.require(Role.TEACHER, request.user, course)
    preset, draft, original = _starting_point(request)
    form = AssignmentForm(posted(request), draft)
    context = {"course": course, "form": form, "preset": preset, "presets": PRESETS.items()}
    if original:
        context["tick_counts"] = points.tick_counts(request.user, original)
    if preset and "use_preset" in request.POST:
        context["preset"], chosen = _preset(request.POST["use_preset"])
        context["form"] = with_preset(request.POST, draft, chosen)
    elif "propose" in request.POST:
        context |= _proposing(request, course, form)
    elif form.is_valid():
        with errors_shown_on(form):
            assignment = assignments.set_assignment(
                request.user, course, **form.cleaned_data, original=original
            )
            messages.success(request, _("The assignment is open for hand-ins."))
            return redirect("cies:assignment", assignment.pk)
    return _form_page(request, context)


@page("GET", "POST")
def edit_assignment(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    teacher = request.user
    assignment = access.assignment_for(teacher, assignment_id)
    form = AssignmentForm(posted(request), assignments.draft_of(teacher, assignment))
    context: dict[str, Any] = {"course": assignment.course, "assignment": assignment, "form": form}
    context["tick_counts"] = points.tick_counts(teacher, assignment)
    if "propose" in request.POST:
        context |= _proposing(request, assignment.course, form)
    elif form.is_valid():
        with errors_shown_on(form):
            if "preview" in request.POST:
                context["forecast"] = forecast(teacher, assignment, form.cleaned_data["criteria"])
            else:
                form.require_unchanged()
                try:
                    count = assignments.change_assignment(
                        teacher, assignment, **form.cleaned_data, confirmed=form.confirmed
                    )
                except Unconfirmed as question:
                    context["consequences"] = question.consequences
                else:
                    announce_change(request, _("The assignment is saved."), count)
                    return redirect("cies:assignment", assignment.pk)
    return _form_page(request, context)


@page("GET", "POST")
def remove_assignment(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    teacher, action = request.user, request.POST.get("action")
    assignment = access.assignment_for(teacher, assignment_id)
    if action in ("hide", "show"):
        removal.set_hidden(teacher, assignment, action == "hide")
        return redirect("cies:assignment", assignment.pk)
    if action == "delete":
        with refusal_announced(request):
            removal.delete_assignment(teacher, assignment)
            messages.success(request, _("“%(title)s” is deleted.") % {"title": assignment.title})
            return redirect("cies:course", assignment.course.pk)
    obstacle = removal.obstacle_to_deleting(teacher, assignment)
    context = {"course": assignment.course, "assignment": assignment, "obstacle": obstacle}
    return render(request, "cies/remove_assignment.html", context)


@page("GET")
def copy_assignment(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = access.assignment_for(request.user, assignment_id)
    access.require(Role.TEACHER, request.user, assignment.course)
    taught = access.courses_of(request.user).filter(key__in=access.keys_taught_by(request.user))
    context = {"course": assignment.course, "assignment": assignment, "courses": taught}
    return render(request, "cies/copy_assignment.html", context)
