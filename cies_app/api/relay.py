"""Files and tus, answered by the same views as for a browser, after REST's authentication."""

from typing import Any

from django.http import HttpResponseBase
from django.urls import get_script_prefix, resolve, reverse
from rest_framework.request import Request

from cies_app.api.base import Endpoint
from cies_app.services.precedence import in_its_turn


class Relay(Endpoint):
    view: Any = None
    # An endpoint's turn counts against a rate, and one video is many ranges or pieces.
    takes_a_turn = False

    def relay(self, request: Request, **keys: Any) -> HttpResponseBase:
        return self.view(request._request, **keys)


class Download(Relay):
    def get(self, request: Request, **keys: Any) -> HttpResponseBase:
        # Unlike a tus view, this one comes without the wrapper that takes its turn.
        with in_its_turn(request._request):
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
