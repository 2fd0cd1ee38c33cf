"""A course's people: adding them, correcting them and removing them."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.adapter import Role, get_adapter
from cies_app.forms.courses import (
    PeopleForm,
    PreviewedForm,
    RosterFileForm,
    StudentForm,
    ticked_keys,
)
from cies_app.models import Course
from cies_app.services import access, units
from cies_app.services.people import account_requests, people, student_details
from cies_app.services.people.accounts import Added
from cies_app.services.people.roster_preview import preview_roster
from cies_app.views.accounts.links import announce_added, links_address
from cies_app.views.common.pages import errors_shown_on, page, posted
from cies_app.views.common.refusals import refusal_announced


@page("GET", "POST")
def roster(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    context = _roster_context(request, course)
    if "cancel" in request.POST:
        account_requests.cancel(request.user, course, ticked_keys(request.POST, "cancel"))
        return redirect("cies:people", course.pk)
    form = PeopleForm(posted(request))
    if form.is_valid():
        with errors_shown_on(form, "class_list"):
            class_list, role = form.cleaned_data["class_list"], Role(form.cleaned_data["role"])
            added = people.add_people(request.user, course, class_list, role)
            return _after_adding(request, course, added)
    return render(request, "cies/people.html", context | {"form": form})


def _roster_context(request: HttpRequest, course: Course) -> dict[str, Any]:
    members, students = people.members_of(request.user, course, request.GET.get("page"))
    runs_unit = units.administers(request.user, course.unit)
    return {
        "course": course,
        "members": members,
        "students": students,
        "waiting": account_requests.of_course(request.user, course),
        "links_address": links_address(course.unit, course) if runs_unit else None,
        "form": PeopleForm(),
        "file_form": RosterFileForm(),
    }


@page("GET", "POST")
def roster_file(request: HttpRequest, course_id: UUID) -> HttpResponse:
    """A file gets a preview, and the preview's form adds its people."""
    course = access.course_for(request.user, course_id)
    context = _roster_context(request, course)
    if request.method != "POST":
        return redirect("cies:people", course.pk)
    try:
        if "people" in request.POST:
            if not (previewed := PreviewedForm(request.POST)).is_valid():
                raise ValidationError(list(previewed.errors["people"]))
            added = people.enrol_people(request.user, course, previewed.cleaned_data["people"])
            return _after_adding(request, course, added)
        if (form := RosterFileForm(request.POST, request.FILES)).is_valid():
            preview = preview_roster(request.user, course, form.cleaned_data["file"])
            carried = PreviewedForm.of(line.person for line in preview.lines)
            context |= {"preview": preview, "form": carried}
            return render(request, "cies/roster_preview.html", context)
    except ValidationError as refusal:
        form = RosterFileForm({})
        form.errors["file"] = form.error_class(refusal.messages, field_id="id_file")
    return render(request, "cies/people.html", context | {"file_form": form})


def _after_adding(request: HttpRequest, course: Course, added: list[Added]) -> HttpResponse:
    if announce_added(request, course.unit, added):
        return redirect(links_address(course.unit, course))
    return redirect("cies:people", course.pk)


@page("GET", "POST")
def student(request: HttpRequest, course_id: UUID, person_key: str) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    details = student_details.details_of(request.user, course, person_key)
    form = StudentForm(posted(request), initial=details.values)
    for name, field in form.fields.items():
        field.disabled = name not in details.correctable
    if form.is_valid():
        with errors_shown_on(form):
            student_details.correct(request.user, course, person_key, **form.cleaned_data)
            messages.success(request, _("The student's details are saved."))
            return redirect("cies:people", course.pk)
    context = {"course": course, "student": details.student, "form": form}
    return render(request, "cies/people_student.html", context)


@page("GET", "POST")
def remove(request: HttpRequest, course_id: UUID, person_key: str) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    if request.method != "POST":
        member = people.member_for(request.user, course, person_key)
        return render(request, "cies/people_remove.html", {"course": course, "member": member})
    with refusal_announced(request):
        user = people.withdraw(request.user, course, person_key)
        note = _("%(name)s is no longer in this course. Their hand-ins and grades are kept.")
        messages.success(request, note % {"name": get_adapter().name_of(user)})
    return redirect("cies:people", course.pk)
