from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django import template

from cies_app.i18n.decimals import rounded, signed
from cies_app.scheme import Scheme

register = template.Library()
register.filter(signed)
register.filter(rounded)


@register.filter
def at(items: Sequence[Any] | Mapping[Any, Any], index: Any) -> Any:
    try:
        return items[index]
    except LookupError:
        return None


@register.filter
def letters(scheme: Scheme) -> list[tuple[str, Decimal]]:
    """Each level of the scale with the lowest total that earns it, best first."""
    levels = scheme.scale.levels if scheme.scale else ()
    return list(zip(levels, scheme.level_marks, strict=False))[::-1]
