"""The one-time links that a teacher passes on: showing them, and the pages that they open."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from cies_app.adapter import User, get_adapter
from cies_app.conf import setting
from cies_app.forms.passwords import OwnPasswordForm
from cies_app.services.enrolment import invitations, seat_offers
from cies_app.services.enrolment.accounts import Added
from cies_app.views.pages import errors_shown_on, page, posted


def invitation_links(request: HttpRequest, added: Sequence[Added]) -> dict[str, Any]:
    """The context of `parts/invitation_links.html` and `parts/invitations_mailed.html`."""
    links = [(each, request.build_absolute_uri(each.path)) for each in added if each.path]
    return {
        "links": [(each.user, link) for each, link in links if not each.must_join],
        "offers": [(each.user, link) for each, link in links if each.must_join],
        "mailed": [(each.user, get_adapter().email_of(each.user)) for each in added if each.mailed],
        "days": setting("INVITATION_DAYS"),
    }


def announce_password(request: HttpRequest, user: User) -> None:
    note = _("Your password is set. Sign in as %(login)s.")
    messages.success(request, note % {"login": user.get_username()})


@login_not_required
@sensitive_post_parameters()
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    user = invitations.invited_user(token)
    if user is None:
        return render(request, "cies/invitation.html", status=404)
    form = OwnPasswordForm(user, posted(request))
    if form.is_valid():
        password = form.cleaned_data["new_password1"]
        invitations.accept(token, password, own_address=form.confirms_address)
        announce_password(request, user)
        return redirect(settings.LOGIN_URL)
    return render(request, "cies/invitation.html", {"form": form, "invited": user})


@sensitive_post_parameters()
@page("GET", "POST")
def seat_offer(request: HttpRequest, token: str) -> HttpResponse:
    student: Any = request.user
    offer = seat_offers.offer_to(student, token)
    if offer is None:
        return render(request, "cies/seat_offer.html", status=404)
    form = OwnPasswordForm(student, posted(request))
    if form.is_valid():
        with errors_shown_on(form, "new_password1"):
            password = form.cleaned_data["new_password1"]
            course = seat_offers.take(student, token, password, own_address=form.confirms_address)
            update_session_auth_hash(request, student)
            return redirect("cies:course", course.pk)
    return render(request, "cies/seat_offer.html", {"form": form, "offer": offer})
