"""Teachers go first. Python runs one thread at a time, so at a deadline the desk would otherwise
take turns with every upload and every open receipt of its process.

A request waits only before a query, and never in a transaction, whose locks others may need.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta
from threading import Condition, Lock, get_ident
from time import monotonic
from typing import Any

from django.db import connection
from django.utils import timezone

# For the desk, in all of one request.
LONGEST_WAIT_SECONDS = 1.0
# Students' requests run so many at a time. More would only slow each other, and the teachers'.
PLACES = 2
# A place then passes on, so that no slow request holds up the line.
PLACE_SECONDS = 0.1

_first: set[int] = set()
_desk_done = Condition()
# By thread, when its place passes on. Only the head of the line watches them.
_places: dict[int, float] = {}
_line, _place_freed = Lock(), Condition()
# None outside a request.
_waited_seconds: ContextVar[float | None] = ContextVar("waited_seconds", default=None)


def goes_first() -> bool:
    return get_ident() in _first


@contextmanager
def going_first() -> Iterator[None]:
    with _desk_done:
        _first.add(get_ident())
    try:
        yield
    finally:
        with _desk_done:
            _first.discard(get_ident())
            _desk_done.notify_all()


@contextmanager
def giving_way(*, in_line: bool) -> Iterator[None]:
    """To the desk, and with `in_line` also to those who came earlier."""
    left = LONGEST_WAIT_SECONDS

    def in_turn(execute: Callable[..., Any], *query: Any) -> Any:
        nonlocal left
        if not (goes_first() or connection.in_atomic_block):
            if in_line:
                _take_a_place()
            if _first and left > 0:
                left -= _await_the_desk(left)
        return execute(*query)

    outer = _waited_seconds.set(_waited_seconds.get() or 0.0)
    try:
        with connection.execute_wrapper(in_turn):
            yield
    finally:
        step_aside()
        _waited_seconds.reset(outer)


def now_but_for_waiting() -> datetime:
    """For deadlines: no hand-in is late because its request gave way."""
    return timezone.now() - timedelta(seconds=_waited_seconds.get() or 0)


def step_aside() -> None:
    """Before a wait for the network or another process. The next query joins the line again."""
    with _place_freed:
        if _places.pop(get_ident(), None):
            _place_freed.notify()


@contextmanager
def waiting() -> Iterator[None]:
    """Round a wait that is the site's doing, and so counts against no deadline."""
    began = monotonic()
    yield
    if (before := _waited_seconds.get()) is not None:
        _waited_seconds.set(before + monotonic() - began)


def _await_the_desk(most_seconds: float) -> float:
    began = monotonic()
    with waiting(), _desk_done:
        _desk_done.wait_for(lambda: not _first, most_seconds)
    return monotonic() - began


def _take_a_place() -> None:
    if _places.get(get_ident(), 0) > monotonic():
        return
    with waiting(), _line, _place_freed:
        while len(held := [end for end in _places.values() if end > monotonic()]) >= PLACES:
            _place_freed.wait(min(held) - monotonic())
        _places[get_ident()] = monotonic() + PLACE_SECONDS
