"""The hand-in form, for a student or for a teacher on a student's behalf."""

from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from cies_app.forms.base import can_be_listed
from cies_app.forms.submissions import HandInForm, HandInForStudentForm, WhichStudentForm
from cies_app.models import Assignment
from cies_app.services import access, practice
from cies_app.services.assignments.deadlines import terms_for
from cies_app.services.students.attempts import attempts_at, graded_of, obstacle_to_counting
from cies_app.views.common.pages import page
from cies_app.views.submissions.upload_form import form_context, task_context, upload_page


def hand_in_page(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    context = partial(hand_in_context, request, assignment)
    return upload_page(request, assignment, HandInForm, "cies/hand_in.html", context)


def hand_in_context(
    request: HttpRequest, assignment: Assignment, form: HandInForm | None = None
) -> dict[str, Any]:
    """All that cies/parts/hand_in_panel.html needs, on this site's page or on a host's."""
    student, now = request.user, timezone.now()
    attempts, terms = attempts_at(student, assignment), terms_for(student, assignment)
    return {
        **form_context(request, assignment, form or HandInForm(), "assignment"),
        **task_context(student, assignment),
        "attempts": attempts,
        "terms": terms,
        "obstacle": terms.obstacle(now),
        "graded": graded_of(attempts),
        "will_not_count": obstacle_to_counting(attempts, terms.is_late(now)),
        "overdue": terms.is_late(now),
        "runs": practice.runs_of(student, assignment).count(),
        "runs_left": practice.runs_left(student, assignment),
    }


@transaction.non_atomic_requests
@csrf_exempt
@page("GET", "POST")
def hand_in_for(request: HttpRequest, assignment_id: UUID) -> HttpResponse:
    assignment = access.assignment_for(request.user, assignment_id)
    students, template = (
        access.students_of(request.user, assignment.course),
        "cies/hand_in_for.html",
    )
    if not can_be_listed(students):
        # The teacher types a sign-in name first, and sees whose it is before they upload.
        which = WhichStudentForm(students, request.GET or None)
        if not which.is_valid():
            asking = {"course": assignment.course, "assignment": assignment, "which": which}
            return render(request, template, asking)
        students = students.filter(pk=which.cleaned_data["student"].pk)

    def context(form: HandInForm) -> dict[str, Any]:
        usual = form_context(request, assignment, form, "hand_in_for")
        return usual | {"form_url": request.get_full_path()}

    return upload_page(
        request, assignment, partial(HandInForStudentForm, students), template, context
    )
