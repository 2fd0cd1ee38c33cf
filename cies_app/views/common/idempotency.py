"""A form that is sent twice in a row, as by a double click, is carried out once.

Django masks the CSRF token anew on each page, so equal fields mean the same form on the same page.
A form that was taken is answered with a redirect; any other answer leaves it free to be sent again.
"""

from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from cies_app.services.shared import sent_forms
from cies_app.views.common.refusals import refusal_page


def carried_out_once(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    """For a view that is not under `page`."""

    @wraps(view)
    def respond(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return once(request, partial(view, request, *args, **kwargs))

    return respond


def once(request: HttpRequest, respond: Callable[[], HttpResponse]) -> HttpResponse:
    """Reads the request's body."""
    if "csrfmiddlewaretoken" not in request.POST:
        return respond()
    files = [(file.name, file.size) for _name, each in request.FILES.lists() for file in each]
    content = request.get_full_path(), list(request.POST.lists()), files
    sent, is_first = sent_forms.claim(request.user, content)
    if is_first:
        try:
            response = respond()
            if isinstance(response, HttpResponseRedirect):
                sent.location, sent.messages = response.url, _queued_messages(request)
            return response
        finally:
            sent_forms.finish(sent)
    if not sent.location:
        cause = _("You have sent this form already. Check the result before you send it again.")
        return refusal_page(request, _("This is taking a while"), cause, 409)
    # The browser has dropped the first answer, and perhaps the messages in its cookie.
    _queued_messages(request, adding=sent.messages)
    return HttpResponseRedirect(sent.location)


def _queued_messages(request: HttpRequest, adding: Sequence[list[Any]] = ()) -> list[list[Any]]:
    queued: list[list[Any]] = [
        [each.level, str(each), each.extra_tags] for each in messages.get_messages(request)
    ]
    queued += [each for each in adding if each not in queued]
    # Reading has taken them off the queue.
    for level, text, tags in queued:
        messages.add_message(request, level, text, tags)
    return queued
