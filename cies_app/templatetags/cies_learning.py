"""How the figures of a model are written."""

from collections.abc import Callable, Mapping

from django import template
from django.utils.translation import gettext as _

from cies_app.templatetags.cies import percent

UNDEFINED = "\N{EN DASH}"

register = template.Library()


@register.filter
def ratio(value: float | None, places: int = 2) -> str:
    return UNDEFINED if value is None else f"{value:z.{places}f}"


@register.filter
def signed(value: float | None, places: int = 2) -> str:
    return UNDEFINED if value is None else f"{value:+z.{places}f}"


@register.filter
def share_within(figure: Mapping[str, float] | None) -> str:
    return _within(figure, percent)


@register.filter
def ratio_within(figure: Mapping[str, float] | None) -> str:
    return _within(figure, ratio)


@register.filter
def unseen_accuracy(card: Mapping[str, object]) -> str:
    """A card may come from an uploaded file, and so may hold anything."""
    match card:
        case {
            "balanced_accuracy": int() | float() as value,
            "balanced_accuracy_interval": [int() | float() as low, int() | float() as high],
        }:
            return share_within({"value": value, "low": low, "high": high})
    return UNDEFINED


def _within(figure: Mapping[str, float] | None, show: Callable[[float], str]) -> str:
    if not figure:
        return UNDEFINED
    return _("%(value)s (%(low)s to %(high)s)") % {name: show(figure[name]) for name in figure}
