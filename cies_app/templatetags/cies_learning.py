"""How the figures of a model are written."""

from collections.abc import Mapping

from django import template

from cies_app.i18n.figures import UNDEFINED, ratio, ratio_within, share_within, signed

register = template.Library()
register.filter(ratio)
register.filter(signed)
register.filter(share_within)
register.filter(ratio_within)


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
