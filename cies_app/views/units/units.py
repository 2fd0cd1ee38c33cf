"""A unit's usage and settings."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from cies_app.forms.units import SettingsForm
from cies_app.models import TeachingUnit
from cies_app.services import units
from cies_app.services.administration import unit_settings
from cies_app.services.administration.usage import usage_of
from cies_app.services.quotas import GB
from cies_app.views.common.pages import errors_shown_on, page, posted


@page("GET")
def usage(request: HttpRequest, unit_slug: str) -> HttpResponse:
    unit = units.unit_for(request.user, unit_slug)
    context = {
        "unit": unit,
        "usage": usage_of(request.user, unit),
        "most_bytes": (unit.storage_gb or 0) * GB,
    }
    return render(request, "cies/units/usage.html", context)


@page("GET", "POST")
def settings(request: HttpRequest, unit_slug: str) -> HttpResponse:
    user = request.user
    unit = units.unit_for(user, unit_slug)
    form = SettingsForm(unit, unit_settings.open_to(user), posted(request))
    losses = {}
    if form.is_valid():
        with errors_shown_on(form):
            losses = unit_settings.losses(user, unit, form.values())
            # The button names what it agrees to, so it does not cover a period typed since.
            if not losses or request.POST.get("accepted") == str(losses):
                unit_settings.change(user, unit, form.values())
                messages.success(request, _("The settings are saved."))
                return redirect("cies:unit_settings", unit.slug)
    context = {
        "unit": unit,
        "form": form,
        "unit_quotas": form.group(TeachingUnit.UNIT_QUOTAS),
        "student_quotas": form.group(TeachingUnit.STUDENT_QUOTAS),
        "periods": form.group(TeachingUnit.PERIODS),
        "losses": [(form[period].label, count) for period, count in losses.items()],
        "accepted": str(losses),
    }
    return render(request, "cies/units/settings.html", context)
