"""Signing in by a Kerberos ticket, which the browser sends when it is asked to negotiate."""

from base64 import b64decode, b64encode
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from cies_app.auth import kerberos
from cies_app.auth.checks import BACKEND
from cies_app.services.directory.refusals import Refusal

PAGE = "cies/single_sign_on.html"


@login_not_required
@never_cache
@require_GET
def single_sign_on(request: HttpRequest) -> HttpResponse:
    options = kerberos.kerberos_options()
    if options is None:
        raise Http404
    onward = request.GET.get("next", "")
    if not url_has_allowed_host_and_scheme(onward, {request.get_host()}, request.is_secure()):
        onward = resolve_url(settings.LOGIN_REDIRECT_URL)
    form = resolve_url(settings.LOGIN_URL)
    form += f"{'&' if '?' in form else '?'}{urlencode({'next': onward, 'ticket': 'none'})}"
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "negotiate":
        # A browser that has a ticket answers the challenge and never shows this page.
        response = render(request, PAGE, {"password_form": form}, status=401)
        response["WWW-Authenticate"], response["Refresh"] = "Negotiate", f"0; url={form}"
        return response
    try:
        user, answer = kerberos.sign_in(_decoded(token), options)
    except Refusal as refusal:
        context = {"password_form": form, "refusal": refusal.messages[0]}
        return render(request, PAGE, context, status=refusal.status)
    login(request, user, BACKEND)
    proof = {"WWW-Authenticate": f"Negotiate {b64encode(answer).decode()}"} if answer else {}
    return HttpResponseRedirect(onward, headers=proof)


def _decoded(token: str) -> bytes:
    try:
        return b64decode(token.strip(), validate=True)
    except ValueError:
        raise kerberos.BadTicket from None
