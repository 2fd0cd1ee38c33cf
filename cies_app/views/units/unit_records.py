"""A unit's audit log, and one student's data."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.audit_actions import wording_of
from cies_app.forms.units import FULL_LABELS, PersonForm, meaning_of_empty
from cies_app.models import AuditEntry, TeachingUnit
from cies_app.services import units
from cies_app.services.administration import erasure, student_data, student_export
from cies_app.services.administration.admin_history import ERASED_NAME
from cies_app.services.administration.audit_log import page_of
from cies_app.views.common.pages import errors_shown_on, page
from cies_app.views.common.refusals import refusal_announced
from cies_app.views.units.student_archive import archive_of


def _search(request: HttpRequest, unit: TeachingUnit) -> tuple[PersonForm, User | None]:
    form = PersonForm(request.GET if request.GET.get("person") else None)
    if form.is_valid():
        with errors_shown_on(form, "person"):
            return form, student_data.person_in(request.user, unit, form.cleaned_data["person"])
    return form, None


def _changes_in(entry: AuditEntry) -> list[list[Any]]:
    """Of each setting: its label, and its values before and after."""
    return [
        [FULL_LABELS[name], *(value or meaning_of_empty(name) for value in values)]
        for name, values in entry.changes.items()
    ]


@page("GET")
def audit_log(request: HttpRequest, unit_slug: str) -> HttpResponse:
    unit = units.unit_for(request.user, unit_slug)
    form, person = _search(request, unit)
    before = request.GET.get("before", "")[:18]
    found = page_of(request.user, unit, person, int(before) if before.isdecimal() else None)
    lines = [] if form.errors else found.lines
    context = {
        "unit": unit,
        "form": form,
        "entries": [
            (line, wording_of(line.entry.action), _changes_in(line.entry)) for line in lines
        ],
        "erased_name": ERASED_NAME,
        "older": found.older,
    }
    return render(request, "cies/units/audit.html", context)


@page("GET", "POST")
def student(request: HttpRequest, unit_slug: str) -> HttpResponseBase:
    unit = units.unit_for(request.user, unit_slug)
    form, person = _search(request, unit)
    if person and "export" in request.POST:
        return archive_of(student_export.data_held_on(request.user, unit, person))
    if person and "erase" in request.POST:
        with refusal_announced(request, _("Nothing was erased.")):
            _erase(request, unit, person)
            return redirect("cies:unit_student", unit.slug)
    recordings = person and student_data.work_in(unit, person).count()
    context = {"unit": unit, "form": form, "found": person, "recordings": recordings}
    return render(request, "cies/units/student.html", context)


def _erase(request: HttpRequest, unit: TeachingUnit, person: User) -> None:
    typed = request.POST.get("confirmation", "").strip()
    if typed.casefold() != str(person.get_username()).casefold():
        raise ValidationError(_("Type the student's sign-in name to confirm."))
    if erasure.erase(request.user, unit, person):
        messages.success(request, _("The student's data and account are erased."))
    else:
        messages.success(
            request, _("The student's data in this unit is erased. The account stays.")
        )
