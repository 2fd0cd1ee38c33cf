"""Where an LMS sends browsers, and a teacher's page about it."""

import secrets
from datetime import timedelta
from functools import partial
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.conf import settings
from django.contrib import auth, messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.auth.checks import BACKEND
from cies_app.lti import claims, handshake, launches, linking, tokens
from cies_app.lti.frames import framed, policy
from cies_app.lti.models import Context
from cies_app.lti.platforms import Platform, origin_of, platform_for
from cies_app.services import access
from cies_app.services.directory.refusals import NotAdmitted, Refusal
from cies_app.views.common.pages import page
from cies_app.views.common.refusals import refusal_announced

BROWSER_COOKIE = "cies_lti"
CHOICE, TIME_TO_CHOOSE = "cies.lti.choice", timedelta(hours=1)
LOGIN_FIELDS = ("iss", "client_id", "login_hint", "lti_message_hint")


@framed("GET", "HEAD")
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": tokens.registration().get_jwks()})


@framed("GET", "POST")
def login(request: HttpRequest) -> HttpResponse:
    given = (request.POST if request.method == "POST" else request.GET).dict()
    platform = handshake.platform_asking(given)
    # Choosing an assignment must stay in the LMS's frame, and needs no session.
    is_choosing = str(given.get("target_link_uri")).endswith(reverse("cies:lti_choose"))
    authenticate = partial(handshake.authentication_url, platform, given, _launch_url(request))
    if is_choosing or not (_fills_a_tab(request) or "own_tab" in given):
        return HttpResponseRedirect(authenticate(handshake.IN_FRAME))
    if request.method == "POST":
        # As a GET it brings the cookie, which launches in other tabs still need.
        query = urlencode({name: given[name] for name in LOGIN_FIELDS if name in given})
        return HttpResponseRedirect(f"{request.path}?{query}&own_tab=1", status=303)
    secret = request.COOKIES.get(BROWSER_COOKIE) or secrets.token_urlsafe()
    response = HttpResponseRedirect(authenticate(handshake.mark_of(secret)))
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(BROWSER_COOKIE, secret, secure=secure, httponly=True, samesite="Lax")
    return response


@framed("POST")
def launch(request: HttpRequest) -> HttpResponse:
    state, id_token = request.POST.get("state", ""), request.POST.get("id_token", "")
    platform, message, browser = handshake.receive(state, id_token)
    kind = launches.kind_of(message)
    is_framed = browser == handshake.IN_FRAME
    if is_framed and kind == launches.RESOURCE_LINK and _fills_a_tab(request):
        # Only the LMS may frame the page, but any site could post its own launch to a tab.
        raise handshake.BadLaunch("it began in a frame and ended outside one")
    arrival = launches.arrive(platform, message)
    if kind == launches.DEEP_LINKING:
        return _begin_choosing(request, platform, arrival, message)
    activity, course = launches.activity_of(arrival, message), arrival.context.course
    teaches = arrival.role == Role.TEACHER
    if activity and teaches and (not activity.assignment_id or linking.needs_choice(activity)):
        destination = reverse("cies:lti_course", args=[course.pk])
    elif activity and activity.assignment_id:
        destination = reverse("cies:assignment", args=[activity.assignment_id])
    else:
        destination = reverse("cies:course", args=[course.pk])
    if is_framed:
        # In a frame, browsers block the session's cookie and the camera.
        ticket = handshake.ticket_for(arrival.user.pk, destination)
        return render(request, "cies/lti/open.html", {"ticket": ticket, "person": arrival.user})
    query = urlencode({"pass": handshake.pass_for(arrival.user.pk, destination, browser)})
    return HttpResponseRedirect(f"{reverse('cies:lti_enter')}?{query}", status=303)


@framed("GET", "POST")
def enter(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        secret = request.COOKIES.get(BROWSER_COOKIE, "")
        user_key, destination = handshake.redeem(request.GET.get("pass", ""), secret)
    elif _is_from_own_page(request):
        ticket = request.POST.get("ticket", "")
        user_key, destination = handshake.redeem_ticket(ticket, request.user.pk)
    else:
        raise handshake.BadLaunch("another site posted the ticket")
    auth.login(request, _user(user_key), BACKEND)
    return HttpResponseRedirect(destination, status=303)


@framed("POST")
def choose(request: HttpRequest) -> HttpResponse:
    sealed, title = request.POST.get("choice", ""), request.POST.get("title", "")
    user_key, context_key, return_url, data = handshake.unsealed(sealed, CHOICE, TIME_TO_CHOOSE)
    teacher, context = _user(user_key), get_object_or_404(Context, pk=context_key)
    platform = platform_for(context.issuer, context.client_id)
    if platform is None or not access.teaches(teacher, context.course):
        raise NotAdmitted
    try:
        assignment = linking.choose(teacher, context, request.POST.get("assignment", ""), title)
    except ValidationError as error:
        return _chooser(
            request, teacher, context, choice=sealed, title=title, errors=error.messages
        )
    answer = tokens.link_to(assignment, _launch_url(request), platform, context.deployment_id, data)
    shown = {"assignment": assignment, "return_url": return_url, "answer": answer}
    response = render(request, "cies/lti/return.html", shown)
    response["Content-Security-Policy"] = policy(return_url)
    return response


@page("GET", "POST")
def course(request: HttpRequest, course_id: UUID) -> HttpResponse:
    teacher = request.user
    context = linking.context_for(teacher, access.course_for(teacher, course_id))
    if request.method != "POST":
        shown = {
            "course": context.course,
            "lms": context,
            "unlinked": linking.unlinked(teacher, context),
            "assignments": linking.assignments_in(teacher, context),
            "columns": linking.columns_in(teacher, context),
            "waiting": linking.waiting(teacher, context),
        }
        return render(request, "cies/lti/course.html", shown)
    with refusal_announced(request):
        if activity := request.POST.get("activity"):
            linked = linking.link(teacher, context, activity, request.POST.get("assignment", ""))
            return redirect("cies:assignment", linked.pk)
        messages.success(request, _press(teacher, context, request.POST.dict()))
    return redirect("cies:lti_course", course_id)


def _press(teacher: User, context: Context, form: dict[str, Any]) -> str:
    """Does what a button of the course's page stands for, and says so."""
    if "column" not in form:
        linking.try_now(teacher, context)
        return _("CIES is asking the LMS again. Reload this page in a minute.")
    if "maximum" in form:
        linking.take_maximum(teacher, context, form["column"])
        return _("The assignment is now graded out of the same points as in the LMS.")
    linking.set_pass_fail(teacher, context, form["column"], "pass_fail" in form)
    return _("Saved. The grades that are released already are being sent again.")


def _begin_choosing(
    request: HttpRequest, platform: Platform, arrival: launches.Arrival, message: claims.Claims
) -> HttpResponse:
    asked = claims.part(message, claims.DEEP_LINKING + "deep_linking_settings")
    return_url = claims.text(asked, "deep_link_return_url")
    if arrival.role != Role.TEACHER:
        raise Refusal(_("Only a teacher of this course can add an assignment."))
    if not platform.may_name(return_url):
        raise handshake.BadLaunch("no usable return address")
    if "ltiResourceLink" not in str(asked.get("accept_types")):
        raise Refusal(_("An assignment cannot go here. Add it to the course as an activity."))
    state = [str(arrival.user.pk), arrival.context.pk, return_url, asked.get("data")]
    choice, title = signing.dumps(state, salt=CHOICE), claims.text(asked, "title")
    return _chooser(request, arrival.user, arrival.context, choice=choice, title=title)


def _chooser(request: HttpRequest, teacher: User, context: Context, **shown: Any) -> HttpResponse:
    shown |= {"course": context.course, "assignments": linking.assignments_in(teacher, context)}
    return render(request, "cies/lti/choose.html", shown)


def _fills_a_tab(request: HttpRequest) -> bool:
    return request.headers.get("Sec-Fetch-Dest") == "document"


def _is_from_own_page(request: HttpRequest) -> bool:
    """Older browsers send only the second header."""
    is_own = request.headers.get("Sec-Fetch-Site") == "same-origin"
    return is_own or request.headers.get("Origin") == origin_of(request.build_absolute_uri())


def _launch_url(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("cies:lti_launch"))


def _user(key: str) -> User:
    user = auth.get_user_model()._default_manager.filter(pk=key).first()
    if user is None or not user.is_active:
        raise NotAdmitted
    return user
