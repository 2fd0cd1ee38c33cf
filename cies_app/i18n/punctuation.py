"""What stands between sentences, a list's items, and a date and its time, in each language."""

from collections.abc import Iterable
from datetime import datetime
from functools import reduce

from django.utils.formats import date_format
from django.utils.translation import pgettext


def run_on(sentences: Iterable[object]) -> str:
    return _chain(pgettext("two sentences", "%(first)s %(second)s"), sentences)


def listed(items: Iterable[object]) -> str:
    return _chain(pgettext("two items of a list", "%(first)s, %(second)s"), items)


def dated(time: datetime, clock: str) -> str:
    pair = pgettext("a date and its time", "%(first)s, %(second)s")
    return _chain(pair, [date_format(time), clock])


def _chain(pair: str, parts: Iterable[object]) -> str:
    texts = [str(part) for part in parts] or [""]
    return reduce(lambda first, second: pair % {"first": first, "second": second}, texts)
