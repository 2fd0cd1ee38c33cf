"""A marking teacher's request goes first. Python runs one thread at a time, so at a deadline the
desk would otherwise take turns with every upload and every open receipt of its process.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Condition, get_ident
from time import monotonic
from typing import Any

from django.db import connection

# In all, for one request.
LONGEST_WAIT_SECONDS = 0.5

_first: set[int] = set()
_changed = Condition()


def goes_first() -> bool:
    return get_ident() in _first


@contextmanager
def going_first() -> Iterator[None]:
    with _changed:
        _first.add(get_ident())
    try:
        yield
    finally:
        with _changed:
            _first.discard(get_ident())
            _changed.notify_all()


@contextmanager
def giving_way() -> Iterator[None]:
    """Pauses before a query, but never in a transaction, whose locks the desk may need."""
    left = LONGEST_WAIT_SECONDS

    def after_the_desk(execute: Callable[..., Any], *query: Any) -> Any:
        nonlocal left
        if _first and left > 0 and not goes_first() and not connection.in_atomic_block:
            began = monotonic()
            with _changed:
                _changed.wait_for(lambda: not _first, left)
            left -= monotonic() - began
        return execute(*query)

    with connection.execute_wrapper(after_the_desk):
        yield
