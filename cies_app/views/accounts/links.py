"""The one-time links that an administrator passes on: showing them, and the page that they open."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from cies_app.adapter import User, get_adapter
from cies_app.conf import setting
from cies_app.forms.accounts.passwords import FirstPasswordForm
from cies_app.i18n.punctuation import run_on
from cies_app.models import Course, TeachingUnit
from cies_app.services import access, units
from cies_app.services.enrolment import invitations
from cies_app.services.enrolment.courses import roster
from cies_app.services.people import links
from cies_app.services.people.accounts import Added
from cies_app.services.results.downloads import sheet_download
from cies_app.services.results.spreadsheets import exported
from cies_app.views.common.idempotency import carried_out_once
from cies_app.views.common.pages import page, posted
from cies_app.views.common.refusals import refusal_announced

PAGE_SIZE = 200


def links_address(unit: TeachingUnit, course: Course | None = None) -> str:
    address = reverse("cies:unit_links", args=[unit.slug])
    return f"{address}?course={course.pk}" if course else address


def announce_added(request: HttpRequest, unit: TeachingUnit, added: Sequence[Added]) -> bool:
    """True if the reader should see the links next, as they should after a second click too."""
    users = [each.user for each in added if each.user]
    new = sum(each.newly_enrolled for each in added)
    known, waiting = len(users) - new, len(added) - len(users)
    sentences = [
        (new, ngettext("%d person is added.", "%d people are added.", new)),
        (known, ngettext("%d person was there already.", "%d people were there already.", known)),
        (
            waiting,
            ngettext(
                "%d person has no account, and waits for an administrator's approval.",
                "%d people have no account, and wait for an administrator's approval.",
                waiting,
            ),
        ),
    ]
    if added:
        messages.success(request, run_on([text % count for count, text in sentences if count]))
    if not units.administers(request.user, unit):
        return False
    return links.open_in(request.user, unit).filter(user__in=users).exists()


def _course_asked_for(request: HttpRequest, unit: TeachingUnit) -> Course | None:
    if not (key := request.GET.get("course")):
        return None
    try:
        return get_object_or_404(Course, unit=unit, pk=UUID(key))
    except ValueError:
        raise Http404 from None


@page("GET", "POST")
def to_pass_on(request: HttpRequest, unit_slug: str) -> HttpResponse:
    user = request.user
    unit = units.unit_for(user, unit_slug)
    roster()
    course = _course_asked_for(request, unit)
    if request.method == "POST":
        with refusal_announced(request):
            if key := request.POST.get("renew"):
                links.renew(user, unit, links.invitee_for(user, unit, key))
                messages.success(request, _("A new link has replaced the earlier one."))
            else:
                links.renew_ended(user, unit, course)
        return redirect(request.get_full_path())
    found = links.open_in(user, unit, course)
    if kind := request.GET.get("as"):
        return sheet_download(exported(user, lambda: _table(request, found), kind), "links", kind)
    shown = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = _with_addresses(request, shown)
    context = {
        "unit": unit,
        "course": course if course and access.teaches(user, course) else None,
        "page": shown,
        "rows": rows,
        "to_pass_on": any(address for _link, address in rows),
        "to_replace": any(link.needs_replacing for link, _address in rows),
        "days": setting("INVITATION_DAYS"),
    }
    return render(request, "cies/units/links.html", context)


def _with_addresses(request: HttpRequest, found: Any) -> list[tuple[links.Link, str | None]]:
    read = (links.link_of(request.user, each) for each in found)
    return [(link, link.path and request.build_absolute_uri(link.path)) for link in read]


def _table(request: HttpRequest, found: Any) -> list[list[str]]:
    adapter = get_adapter()
    rows = [
        [adapter.name_of(link.user), link.user.get_username(), adapter.email_of(link.user), address]
        for link, address in _with_addresses(request, found)
        if address
    ]
    return [[_("Name"), _("Signs in as"), _("Email address"), _("Link")], *rows]


def announce_password(request: HttpRequest, user: User) -> None:
    note = _("Your password is set. Sign in as %(login)s.")
    messages.success(request, note % {"login": user.get_username()})


@login_not_required
@sensitive_post_parameters()
@never_cache
@carried_out_once
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    user = invitations.invited_user(token)
    if user is None:
        return render(request, "cies/invitation.html", status=404)
    form = FirstPasswordForm(user, posted(request))
    if form.is_valid():
        invitations.accept(token, form.cleaned_data["new_password1"])
        announce_password(request, user)
        return redirect(settings.LOGIN_URL)
    return render(request, "cies/invitation.html", {"form": form, "invited": user})
