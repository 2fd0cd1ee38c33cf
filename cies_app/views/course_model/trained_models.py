"""A course's model page, what its buttons post to, and a unit's list of models."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.csrf import csrf_exempt

from cies_app.adapter import Role
from cies_app.forms.learning import KeyForm, ModelFileForm
from cies_app.models import Course
from cies_app.services import access, units
from cies_app.services.course_model import groups, reports, sharing, trained_models
from cies_app.services.course_model.readers import course_for_reader
from cies_app.views.common.pages import announce_change, errors_shown_on, page
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.common.sheet_uploads import take_sheet
from cies_app.views.common.uploads import receive_upload
from cies_app.views.course_model import model_figures

COURSES_ON_A_PAGE = 50


@csrf_exempt
@page("GET", "POST")
def course_model(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_reader(request.user, course_id)
    if request.method == "POST":
        access.require(Role.TEACHER, request.user, course)

    def respond(form: ModelFileForm) -> HttpResponse:
        if form.is_valid():
            with errors_shown_on(form, "file"):
                count = trained_models.give_model(request.user, course, form.cleaned_data["file"])
                announce_change(request, _("The course now uses this model."), count)
                return redirect("cies:model", course.pk)
        overview = reports.overview(request.user, course)
        context = {
            "course": course,
            "form": form,
            "overview": overview,
            "open_to_share": []
            if overview.sharers
            else sharing.open_to_share(request.user, course),
            "least_in_a_group": groups.MIN_STUDENTS_SHOWN,
            **model_figures.shown(course, overview, request.GET),
        }
        return render(request, "cies/model.html", context)

    return receive_upload(request, ModelFileForm, trained_models.refuse_if_too_large, respond)


@page("POST")
def remove_model(request: HttpRequest, course_id: UUID) -> HttpResponse:
    note = _("The course is now judged on its criteria.")
    return _change(request, course_id, trained_models.take_model_away, note)


@page("POST")
def use_version(request: HttpRequest, course_id: UUID) -> HttpResponse:
    def use(teacher: Any, course: Course) -> int:
        access.require(Role.TEACHER, teacher, course)
        return trained_models.use_version(teacher, course, _key(request))

    return _change(request, course_id, use, _("The course now uses this version."))


@page("POST")
def resume(request: HttpRequest, course_id: UUID) -> HttpResponse:
    note = _("The next model that proves better will take over by itself.")
    return _change(request, course_id, trained_models.let_better_take_over, note)


@page("POST")
def share(request: HttpRequest, course_id: UUID) -> HttpResponse:
    def join(user: Any, course: Course) -> int:
        return sharing.share(user, course, _key(request))

    return _change(request, course_id, join, _("The courses now share one model."))


@page("POST")
def stop_sharing(request: HttpRequest, course_id: UUID) -> HttpResponse:
    return _change(request, course_id, sharing.stop_sharing, _("The model is no longer shared."))


@page("POST")
def remove_groups(request: HttpRequest, course_id: UUID) -> HttpResponse:
    return _change(request, course_id, groups.remove_groups, _("The groups are deleted."))


@csrf_exempt
@page("POST")
def supply_groups(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_reader(request.user, course_id)

    def use(sheet: "File[Any]") -> str:
        supplied = groups.supply_groups(request.user, course, sheet)
        note = ngettext(
            "%(count)d student has a group.", "%(count)d students have a group.", supplied.students
        ) % {"count": supplied.students}
        left_out = ngettext(
            "%(count)d row names nobody in this course, and was left out.",
            "%(count)d rows name nobody in this course, and were left out.",
            supplied.strangers,
        ) % {"count": supplied.strangers}
        return f"{note} {left_out}" if supplied.strangers else note

    return take_sheet(request, use, reverse("cies:model", args=[course.pk]))


@page("GET")
def unit_models(request: HttpRequest, unit_slug: str) -> HttpResponse:
    unit = units.unit_for(request.user, unit_slug)
    courses = reports.courses_with_reports(request.user, unit)
    shown = Paginator(courses, COURSES_ON_A_PAGE).get_page(request.GET.get("page"))
    rows = [(course, model_figures.headline(course)) for course in shown]
    return render(request, "cies/learning/unit.html", {"unit": unit, "page": shown, "rows": rows})


def _change(
    request: HttpRequest, course_id: UUID, change: Callable[[Any, Course], int | None], note: str
) -> HttpResponse:
    course = course_for_reader(request.user, course_id)
    with refusal_announced(request):
        announce_change(request, note, change(request.user, course) or 0)
    return redirect("cies:model", course.pk)


def _key(request: HttpRequest) -> UUID:
    form = KeyForm(request.POST)
    if not form.is_valid():
        raise ValidationError(_("Nothing was chosen, so nothing was changed."))
    return form.cleaned_data["key"]
