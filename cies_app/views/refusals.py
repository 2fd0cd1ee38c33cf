"""A service's refusal, on a page that has no form to show it on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from cies_app.punctuation import run_on


@contextmanager
def refusal_announced(request: HttpRequest, *opening: str) -> Iterator[None]:
    """It ends the block and becomes a message, after any opening sentence."""
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, run_on([*opening, refusal.messages[0]]))
