"""When a request's bytes arrived. While it waits for the database, they lie unread."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.utils import timezone


class _Stopwatch:
    waited = timedelta(0)

    def __call__(self, execute: Callable[..., Any], *query: Any) -> Any:
        began = timezone.now()
        try:
            return execute(*query)
        finally:
            self.waited += timezone.now() - began


def waits_timed() -> AbstractContextManager[None]:
    """Round a request that may bring a hand-in."""
    return connection.execute_wrapper(_Stopwatch())


def now() -> datetime:
    """The time that it would be if the database had not kept this request waiting."""
    waits = (each.waited for each in connection.execute_wrappers if isinstance(each, _Stopwatch))
    return timezone.now() - max(waits, default=timedelta(0))
