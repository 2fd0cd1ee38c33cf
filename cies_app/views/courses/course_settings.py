"""A course's name, its teacher and whether it is archived."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.adapter import get_adapter
from cies_app.forms.courses import CourseNameForm, HandOverForm
from cies_app.services import access, units
from cies_app.services.enrolment.courses import keeps_roster
from cies_app.services.people import course_settings
from cies_app.views.common.pages import errors_shown_on, page
from cies_app.views.common.refusals import refusal_announced


@page("GET", "POST")
def settings(request: HttpRequest, course_id: UUID) -> HttpResponse:
    user, step = request.user, request.POST.get("step")
    course = course_settings.course_for(user, course_id)
    back = redirect("cies:course_settings", course.pk)
    if step in ("archive", "restore"):
        with refusal_announced(request):
            course_settings.set_archived(user, course, step == "archive")
            note = _("The course is archived.") if course.archived else _("The course is restored.")
            messages.success(request, note)
        return back
    naming = CourseNameForm(request.POST if step == "rename" else None, initial=vars(course))
    if naming.is_valid():
        with errors_shown_on(naming):
            course_settings.rename(user, course, naming.cleaned_data["name"])
            messages.success(request, _("The course's name is saved."))
            return back
    successors = course_settings.successors(user, course) if keeps_roster() else []
    handing = HandOverForm(successors, request.POST if step == "hand_over" else None)
    teaches = access.teaches(user, course)
    if handing.is_valid():
        with errors_shown_on(handing):
            successor = course_settings.hand_over(user, course, handing.cleaned_data["teacher"])
            names = {"name": get_adapter().name_of(successor), "course": course.name}
            messages.success(request, _("%(name)s now teaches %(course)s.") % names)
            return (
                redirect("cies:home")
                if teaches
                else redirect("cies:unit_courses", course.unit.slug)
            )
    context = {
        "course": course,
        "teaches": teaches,
        "naming": naming if course_settings.can_rename(course) else None,
        "handing": handing if keeps_roster() else None,
        "successors": successors,
    }
    return render(request, "cies/course_settings.html", context)


@page("GET")
def unit_courses(request: HttpRequest, unit_slug: str) -> HttpResponse:
    unit = units.unit_for(request.user, unit_slug)
    context = {"unit": unit, "courses": course_settings.courses_in(request.user, unit)}
    return render(request, "cies/units/courses.html", context)
