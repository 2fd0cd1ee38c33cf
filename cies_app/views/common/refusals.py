"""A service's refusal, on a page that has no form to show it on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from cies_app.i18n.punctuation import run_on
from cies_app.services.recordings.disk import NOTHING_SAVED


@contextmanager
def refusal_announced(request: HttpRequest, *opening: str) -> Iterator[None]:
    """It ends the block and becomes a message, after any opening sentence."""
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, run_on([*opening, refusal.messages[0]]))


def refusal_page(request: HttpRequest, title: str, cause: str, status: int) -> HttpResponse:
    return render(request, "cies/refusal.html", {"title": title, "cause": cause}, status=status)


def disk_full_page(request: HttpRequest) -> HttpResponse:
    return refusal_page(request, _("The disk is full"), str(NOTHING_SAVED), 507)
