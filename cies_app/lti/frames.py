"""The few pages that an LMS may show in a frame. They hold nobody's work."""

from collections.abc import Callable
from functools import wraps
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from cies_app.lti.platforms import is_on, origin_of, platforms
from cies_app.services.directory.refusals import Refusal
from cies_app.views.common.pages import View


def framed(*methods: str) -> Callable[[View], View]:
    """For a view that trusts signed values alone, and so needs no CSRF token."""

    def decorate(view: View) -> View:
        @wraps(view)
        def respond(request: HttpRequest, **named: str) -> HttpResponse:
            if not is_on():
                raise Http404
            try:
                response = view(request, **named)
            except Refusal as refusal:
                response = refused(request, refusal)
            response.setdefault("Content-Security-Policy", policy())
            return response

        guarded: View = sensitive_post_parameters()(require_http_methods(list(methods))(respond))
        return login_not_required(csrf_exempt(xframe_options_exempt(never_cache(guarded))))

    return decorate


def policy(return_url: str = "", *, ancestors: str = "") -> str:
    """Forms may go to the LMS only on the page that returns there."""
    lms = " ".join(sorted({origin for each in platforms() for origin in each.own_origins}))
    static = origin_of(settings.STATIC_URL) if urlsplit(settings.STATIC_URL).netloc else ""
    targets = f"{origin_of(return_url)} {lms}" if return_url else "'self'"
    ancestors = ancestors or lms or "'none'"
    return (
        f"default-src 'self' {static.removeprefix('://')}; object-src 'none'; base-uri 'none'; "
        f"form-action {targets}; frame-ancestors {ancestors}"
    )


def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    context = {"refusal": refusal.messages[0]}
    return render(request, "cies/lti/refused.html", context, status=refusal.status)
