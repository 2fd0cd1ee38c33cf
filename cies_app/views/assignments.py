from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from cies_app.adapter import Role
from cies_app.forms.assignments import ORAL_CRITERIA, AssignmentForm
from cies_app.services import access, assignments
from cies_app.views.hand_in import hand_in_page
from cies_app.views.pages import announce_change, errors_shown_on, page, posted
from cies_app.views.queue import queue_page
from grading.criteria import Criteria


@transaction.non_atomic_requests
@csrf_exempt
@page("GET", "POST")
def assignment(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    """One address for the whole class: the queue for a teacher, the hand-in for a student."""
    assignment = access.assignment_for(request.user, assignment_id)
    if access.teaches(request.user, assignment.course):
        return queue_page(request, assignment)
    return hand_in_page(request, assignment)


@page("GET", "POST")
def new_assignment(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    access.require(Role.TEACHER, request.user, course)
    form = AssignmentForm(posted(request), ORAL_CRITERIA if "oral" in request.GET else Criteria())
    if form.is_valid():
        with errors_shown_on(form):
            assignment = assignments.set_assignment(request.user, course, **form.cleaned_data)
            messages.success(request, _("The assignment is open for hand-ins."))
            return redirect("cies:assignment", assignment.pk)
    return render(request, "cies/assignment_form.html", {"course": course, "form": form})


@page("GET", "POST")
def edit_assignment(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = access.assignment_for(request.user, assignment_id)
    access.require(Role.TEACHER, request.user, assignment.course)
    form = AssignmentForm(
        posted(request),
        assignment.current_criteria().criteria,
        title=assignment.title,
        instructions=assignment.instructions,
        due_at=assignment.due_at,
        closes_at=assignment.closes_at,
        max_attempts=assignment.max_attempts,
    )
    if form.is_valid():
        with errors_shown_on(form):
            count = assignments.change_assignment(request.user, assignment, **form.cleaned_data)
            announce_change(request, _("The assignment is saved."), count)
            return redirect("cies:assignment", assignment.pk)
    context = {"course": assignment.course, "assignment": assignment, "form": form}
    return render(request, "cies/assignment_form.html", context)
