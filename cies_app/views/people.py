from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.adapter import Role, get_adapter
from cies_app.forms.courses import PeopleForm, PreviewedForm, RosterFileForm
from cies_app.models import Course
from cies_app.services import access
from cies_app.services.enrolment import people
from cies_app.services.enrolment.accounts import Added
from cies_app.services.enrolment.roster_preview import preview_roster
from cies_app.views.links import invitation_links
from cies_app.views.pages import errors_shown_on, page, posted
from cies_app.views.refusals import refusal_announced


@page("GET", "POST")
def roster(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    context = _roster_context(request, course)
    form = PeopleForm(posted(request))
    if form.is_valid():
        with errors_shown_on(form, "class_list"):
            class_list, role = form.cleaned_data["class_list"], Role(form.cleaned_data["role"])
            added = people.add_people(request.user, course, class_list, role)
            return _show_links(request, course, added)
    return render(request, "cies/people.html", context | {"form": form})


def _roster_context(request: HttpRequest, course: Course) -> dict[str, Any]:
    members, students = people.members_of(request.user, course, request.GET.get("page"))
    forms = {"form": PeopleForm(), "file_form": RosterFileForm()}
    return {"course": course, "members": members, "students": students, **forms}


@page("POST")
def roster_file(request: HttpRequest, course_id: UUID) -> HttpResponse:
    """A file gets a preview, and the preview's form adds its people."""
    course = access.course_for(request.user, course_id)
    context = _roster_context(request, course)
    try:
        if "people" in request.POST:
            if not (previewed := PreviewedForm(request.POST)).is_valid():
                raise ValidationError(list(previewed.errors["people"]))
            added = people.enrol_people(request.user, course, previewed.cleaned_data["people"])
            return _show_links(request, course, added)
        if (form := RosterFileForm(request.POST, request.FILES)).is_valid():
            preview = preview_roster(request.user, course, form.cleaned_data["file"])
            carried = PreviewedForm.of(line.person for line in preview.lines)
            context |= {"preview": preview, "form": carried}
            return render(request, "cies/roster_preview.html", context)
    except ValidationError as refusal:
        form = RosterFileForm({})
        form.errors["file"] = form.error_class(refusal.messages, field_id="id_file")
    return render(request, "cies/people.html", context | {"file_form": form})


@page("POST")
def change_member(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = access.course_for(request.user, course_id)
    with refusal_announced(request):
        if key := request.POST.get("renew"):
            return _show_links(request, course, [people.renew_link(request.user, course, key)])
        user = people.withdraw(request.user, course, request.POST.get("remove", ""))
        note = _("%(name)s is no longer in this course. Their hand-ins and grades are kept.")
        messages.success(request, note % {"name": get_adapter().name_of(user)})
    return redirect("cies:people", course.pk)


def _show_links(request: HttpRequest, course: Course, added: list[Added]) -> HttpResponse:
    """Rendered at once, with no redirect, so that the links are stored nowhere."""
    existing = [each for each in added if not (each.token or each.mailed)]
    context = {"course": course, "existing": existing}
    return render(request, "cies/people_added.html", context | invitation_links(request, added))
