"""Whose request has the right of way, on a page or over REST."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from django.http import HttpRequest

from cies_app.right_of_way import giving_way, going_first, step_aside
from cies_app.services import access


def at_the_desk(request: HttpRequest) -> AbstractContextManager[None]:
    return going_first() if access.keys_taught_by(request.user) else nullcontext()


@contextmanager
def in_its_turn(request: HttpRequest) -> Iterator[None]:
    """Students wait in line, and hold no place while their bytes come in."""
    read = request.read

    def read_aside(*size: Any) -> bytes:
        step_aside()
        return read(*size)

    request.read = read_aside  # type: ignore[method-assign]
    # Only a request that changes nothing can keep its first answer about who may see what.
    checks = access.asked_once() if request.method == "GET" else nullcontext()
    try:
        with checks, giving_way(in_line=not access.keys_taught_by(request.user)):
            yield
    finally:
        # Left in place, it would keep the request and its body until a garbage collection.
        vars(request).pop("read", None)
