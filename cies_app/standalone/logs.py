"""Log lines without personal data: no exception's message, no path asked for, no library's text."""

import logging
from collections.abc import Mapping
from copy import copy
from typing import Any

from cies_app.fault_logging import describe, trace

WITHHELD = "…"


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        told = copy(record)
        told.msg, told.args, told.exc_info, told.exc_text = _message(record), None, None, None
        if record.exc_info and (error := record.exc_info[1]):
            told.exc_text = trace(error)
        return super().format(told)


def _message(record: logging.LogRecord) -> str:
    place = f"({record.filename}:{record.lineno})"
    if request := getattr(record, "request", None):
        # The pattern, since a path can hold a token.
        route = getattr(getattr(request, "resolver_match", None), "route", WITHHELD)
        return f"{getattr(record, 'status_code', '')} at /{route}".strip()
    own = record.name.partition(".")[0] in ("cies_app", "grading")
    # A library's line without arguments may have been put together from anybody's data.
    if not isinstance(record.msg, str) or not (own or record.args):
        return place
    try:
        if isinstance(record.args, Mapping):
            return record.msg % {key: _told(value, own) for key, value in record.args.items()}
        arguments = tuple(_told(value, own) for value in record.args or ())
        return record.msg % arguments if arguments else record.msg
    except (TypeError, ValueError, KeyError):
        return place


def _told(value: Any, own: bool) -> Any:
    if isinstance(value, BaseException):
        return describe(value)
    return value if own or isinstance(value, int | float) else WITHHELD
