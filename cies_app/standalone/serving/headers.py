"""Tells browsers to load and run nothing but this site's own files."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

View = Callable[[HttpRequest], HttpResponseBase]

POLICIES = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Permissions-Policy": "camera=(self), microphone=(self), geolocation=()",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def browser_policies(get_response: View) -> View:
    def add_policies(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        for header, policy in POLICIES.items():
            response.setdefault(header, policy)
        return response

    return add_policies
