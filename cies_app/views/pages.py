"""What every page has in common."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from cies_app import zones
from cies_app.services import access
from cies_app.services.mail.letters import remember_language
from cies_app.services.rates import RateLimited

View = Callable[..., Any]

STATUS_OF_CODE = {
    "malformed": 400,
    "closed": 403,
    "conflict": 409,
    "length": 411,
    "version": 412,
    "too_large": 413,
    "quota": 413,
    "media_type": 415,
    "too_many": 429,
    "damaged": 460,
    "disk_full": 507,
}


def page(*methods: str) -> Callable[[View], View]:
    """For signed-in people, and kept out of caches: classrooms share computers."""

    allowed = [*methods, "HEAD"] if "GET" in methods else list(methods)

    def decorate(view: View) -> View:
        return never_cache(login_required(require_http_methods(allowed)(_as_they_read(view))))

    return decorate


def own_zone(request: HttpRequest) -> AbstractContextManager[None]:
    own = zones.zone_named(request.COOKIES.get(zones.COOKIE))
    return timezone.override(own or timezone.get_current_timezone())


def _as_they_read(view: View) -> View:
    @wraps(view)
    def respond(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # Only a request that changes nothing can keep its first answer about who may see what.
        permissions = access.asked_once() if request.method == "GET" else nullcontext()
        with permissions, own_zone(request):
            try:
                response = view(request, *args, **kwargs)
            except RateLimited as refusal:
                told = render_to_string("cies/too_many.html", {"refusal": refusal}, request)
                return HttpResponse(told, status=status_of(refusal), headers=refusal.headers)
            if request.method == "GET" and response.get("Content-Type", "").startswith("text/html"):
                remember_language(request.user)
            return response

    return respond


def status_of(refusal: ValidationError) -> int:
    return STATUS_OF_CODE.get(str(refusal.code), 422)


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_shown_on(form: Form, field: str | None = None) -> Iterator[None]:
    """A service's refusal ends the block and appears on the form, which keeps what was typed."""
    try:
        yield
    except ValidationError as error:
        form.add_error(field, error)


def announce_change(request: HttpRequest, note: str, rescored: int) -> None:
    if rescored:
        again = ngettext(
            "%(count)d unreleased submission is being scored again.",
            "%(count)d unreleased submissions are being scored again.",
            rescored,
        )
        note = f"{note} {again % {'count': rescored}}"
    messages.success(request, note)
