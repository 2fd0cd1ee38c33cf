"""How shares, ratios and scores are written."""

from collections.abc import Callable, Mapping

from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _

UNDEFINED = "\N{EN DASH}"


def percent(share: float) -> str:
    return f"{share:.0%}"


def ratio(value: float | None, places: int = 2) -> str:
    return UNDEFINED if value is None else f"{value:z.{places}f}"


def signed(value: float | None, places: int = 2) -> str:
    return UNDEFINED if value is None else f"{value:+z.{places}f}"


def share_within(figure: Mapping[str, float] | None) -> str:
    return _within(figure, percent)


def ratio_within(figure: Mapping[str, float] | None) -> str:
    return _within(figure, ratio)


def _within(figure: Mapping[str, float] | None, show: Callable[[float], str]) -> str:
    if not figure:
        return UNDEFINED
    return _("%(value)s (%(low)s to %(high)s)") % {name: show(figure[name]) for name in figure}


def score(value: float) -> str:
    return floatformat(value, 2)


def interval(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return _("one rating")
    return _("%(low)s to %(high)s") % {"low": score(low), "high": score(high)}
