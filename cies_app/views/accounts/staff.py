"""A unit's staff, and the accounts that its teachers ask for."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.forms.accounts.staff import StaffForm
from cies_app.forms.courses import ticked_keys
from cies_app.models import TeachingUnit, UnitMember
from cies_app.services import units
from cies_app.services.enrolment import recovery
from cies_app.services.people import account_requests, staff
from cies_app.views.accounts.links import announce_added, links_address
from cies_app.views.common.pages import errors_shown_on, page, posted
from cies_app.views.common.refusals import refusal_announced


@page("GET", "POST")
def members(request: HttpRequest, unit_slug: str) -> HttpResponse:
    user = request.user
    unit = units.unit_for(user, unit_slug)
    context = {"unit": unit, "members": staff.members_of(user, unit)}
    if request.method == "POST" and "names" not in request.POST:
        with refusal_announced(request):
            _change_member(request, unit)
        return redirect("cies:unit_staff", unit.slug)
    form = StaffForm(posted(request))
    if form.is_valid():
        with errors_shown_on(form, "names"):
            if announce_added(request, unit, staff.appoint(user, unit, **form.cleaned_data)):
                return redirect(links_address(unit))
            return redirect("cies:unit_staff", unit.slug)
    return render(request, "cies/units/staff.html", context | {"form": form})


def _change_member(request: HttpRequest, unit: TeachingUnit) -> None:
    for key in ticked_keys(request.POST, "remove"):
        staff.dismiss(request.user, unit, key)
        messages.success(request, _("They are no longer on the staff."))
    for role in UnitMember.UnitRole.values:
        for key in ticked_keys(request.POST, role):
            staff.change_role(request.user, unit, key, role)
            messages.success(request, _("The staff list is saved."))


@page("GET", "POST")
def accounts(request: HttpRequest, unit_slug: str) -> HttpResponse:
    user = request.user
    unit = units.unit_for(user, unit_slug)
    waiting = account_requests.of_unit(user, unit)
    if request.method == "POST":
        with refusal_announced(request):
            if _answer(request, unit):
                return redirect(links_address(unit))
        return redirect("cies:unit_accounts", unit.slug)
    shown = waiting[: account_requests.MAX_AT_ONCE]
    context = {
        "unit": unit,
        "waiting": shown,
        "unlisted": waiting.count() - len(shown),
        "unconfirmed": recovery.unconfirmed_in(user, unit)[: account_requests.MAX_AT_ONCE],
    }
    return render(request, "cies/units/accounts.html", context)


def _answer(request: HttpRequest, unit: TeachingUnit) -> bool:
    """True if there are links to see."""
    user, step, keys = request.user, request.POST.get("step"), ticked_keys(request.POST, "key")
    if not keys:
        messages.error(request, _("Nothing was ticked, so nothing has changed."))
    elif step == "approve":
        added = account_requests.approve(user, unit, keys)
        return announce_added(request, unit, added) or not added
    elif step == "decline":
        count = account_requests.decline(user, unit, keys)
        note = ngettext("%d request is declined.", "%d requests are declined.", count)
        messages.success(request, note % count)
    elif step == "confirm":
        recovery.confirm_addresses(user, unit, keys)
        messages.success(request, _("The addresses are confirmed."))
    return False
