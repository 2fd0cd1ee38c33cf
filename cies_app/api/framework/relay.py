"""Files and tus, answered by the same views as for a browser, after REST's authentication."""

from typing import Any

from django.http import HttpResponseBase
from django.urls import get_script_prefix, resolve, reverse
from rest_framework.request import Request

from cies_app.api.framework.base import Endpoint


class Relay(Endpoint):
    view: Any = None
    # One video is many ranges or pieces.
    rate_limited = False

    def relay(self, request: Request, **keys: Any) -> HttpResponseBase:
        return self.view(request._request, **keys)


class Download(Relay):
    def get(self, request: Request, **keys: Any) -> HttpResponseBase:
        return self.relay(request, **keys)


class Tus(Relay):
    def relay(self, request: Request, **keys: Any) -> HttpResponseBase:
        response = super().relay(request, **keys)
        # The view names pages, which no token opens.
        for header in {"Location", "CIES-Receipt"} & set(response.headers):
            page = resolve("/" + response[header].removeprefix(get_script_prefix()))
            response[header] = reverse(f"cies:api_{page.url_name}", kwargs=page.kwargs)
        return response

    options = head = post = patch = delete = relay
