"""A unit's page about its platforms, and the page that an LMS opens to register itself."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from cies_app.lti.administration import links, state
from cies_app.lti.frames import framed, policy, refused
from cies_app.lti.platforms import is_on
from cies_app.models import TeachingUnit
from cies_app.services import units
from cies_app.services.directory.refusals import Refusal
from cies_app.views.common.pages import page


@page("GET", "POST")
def unit_page(request: HttpRequest, unit_slug: str) -> HttpResponse:
    user, errors = request.user, []
    if links.may_register(user):
        state.make_units()
    unit = units.unit_for(user, unit_slug)
    if request.method == "POST":
        try:
            _carry_out(request, unit)
            return redirect("cies:lti_unit", unit_slug)
        except ValidationError as error:
            errors = error.messages
    shown = {
        "unit": unit,
        "is_on": is_on(),
        "may_register": links.may_register(user),
        "states": state.states_in(user, unit),
        "links": [
            (link, _address(request, "register", links.token_of(link)))
            for link in links.open_links(user, unit)
        ],
        "errors": errors,
        "typed": request.POST.get("address", ""),
    }
    return render(request, "cies/lti/unit.html", shown)


@transaction.non_atomic_requests
@framed("GET")
def register(request: HttpRequest, token: str) -> HttpResponse:
    from cies_app.lti.administration import registration

    tool = registration.ToolAddresses(
        *(_address(request, name) for name in ("login", "launch", "choose", "keys"))
    )
    asked = [request.GET.get(name, "") for name in ("openid_configuration", "registration_token")]
    try:
        with links.used(token) as link:
            registration.register(link, asked[0], asked[1], tool)
        response = render(request, "cies/lti/registered.html", {"unit": link.unit})
    except Refusal as refusal:
        response = refused(request, refusal)
    # An LMS that is not registered must be able to show why. The page can change nothing.
    response["Content-Security-Policy"] = policy(ancestors="*")
    return response


def _carry_out(request: HttpRequest, unit: TeachingUnit) -> None:
    user, form = request.user, request.POST
    if "address" in form:
        links.make(user, unit, form.get("address", ""))
    elif "cancel" in form:
        links.cancel(user, unit, form.get("cancel", ""))
        messages.success(request, _("The address no longer works."))
    else:
        platform = state.platform_in(user, unit, form.get("issuer", ""), form.get("client_id", ""))
        if "remove" in form:
            links.remove(user, unit, platform)
            messages.success(request, _("The LMS is removed. Its courses and their work stay."))
        elif faults := state.faults_of(platform):
            for fault in faults:
                messages.error(request, fault)
        else:
            messages.success(request, _("The LMS answers, and lets CIES use each service."))


def _address(request: HttpRequest, name: str, *arguments: str) -> str:
    return request.build_absolute_uri(reverse(f"cies:lti_{name}", args=arguments))
