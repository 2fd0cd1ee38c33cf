"""What every page has in common."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from rest_framework.views import set_rollback

from cies_app.fault_logging import lacks_room
from cies_app.i18n import time_zones
from cies_app.services import access
from cies_app.services.mail.letters import remember_language
from cies_app.services.recordings.disk import skipped_if_disk_full
from cies_app.services.shared import arrival
from cies_app.services.shared.rate_limits import RateLimited
from cies_app.views.common.idempotency import once
from cies_app.views.common.refusals import disk_full_page, refusal_page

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
    own = time_zones.zone_named(request.COOKIES.get(time_zones.COOKIE))
    return timezone.override(own or timezone.get_current_timezone())


def _as_they_read(view: View) -> View:
    @wraps(view)
    def respond(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # Only a request that changes nothing can keep its first answer about who may see what.
        scope = access.asked_once() if request.method == "GET" else arrival.waits_timed()
        carry_out = partial(view, request, *args, **kwargs)
        # The CSRF check has read the body, unless the view takes a file and calls `once` itself.
        is_a_form = request.method == "POST" and getattr(request, "csrf_processing_done", False)
        with scope, own_zone(request):
            try:
                response = once(request, carry_out) if is_a_form else carry_out()
            except RateLimited as refusal:
                title = _("Please wait a little")
                response = refusal_page(request, title, refusal.messages[0], status_of(refusal))
                response["Retry-After"] = refusal.retry_after
                return response
            except Exception as error:
                if not lacks_room(error):
                    raise
                response = disk_full_page(request)
                # A host's ATOMIC_REQUESTS would keep half of the change.
                set_rollback()
                return response
            if request.method == "GET" and response.get("Content-Type", "").startswith("text/html"):
                with skipped_if_disk_full():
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
