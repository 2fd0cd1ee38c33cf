"""A unit's index of indicators. A change makes a new version, and rounds keep theirs."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.models import IndexVersion, TeachingUnit
from cies_app.services import audit, units
from cies_app.services.teaching_evaluation.our_index import DEFINITION

MAX_ITEMS = 10
LONGEST_NAME = 60
LONGEST_ITEM = 200
HEAVIEST = 100


def current_index(administrator: User, unit: TeachingUnit) -> IndexVersion:
    units.require_administrator(administrator, unit)
    versions = IndexVersion.objects.filter(unit=unit)
    return (
        versions.order_by("number").last()
        or versions.get_or_create(unit=unit, number=1, defaults={"definition": DEFINITION})[0]
    )


@transaction.atomic
def revise_index(
    administrator: User, unit: TeachingUnit, seen: int, indicators: Sequence[Mapping[str, Any]]
) -> IndexVersion:
    """`seen` is the number of the version that was edited. No change makes no version."""
    units.lock(administrator, unit)
    current = current_index(administrator, unit)
    if current.number != seen:
        message = _("Someone saved version %(number)d meanwhile. Saving again replaces it.")
        raise ValidationError(message % {"number": current.number}, code="conflict")
    if len(indicators) != len(DEFINITION):
        raise ValidationError(_("An index has five primary indicators."))
    definition = [_checked(**part) for part in indicators]
    texts = [text.casefold() for part in definition for text in part["items"]]
    if twice := next((text for text in texts if texts.count(text) > 1), None):
        raise ValidationError(_("“%(text)s” is in the index twice.") % {"text": twice})
    shown = [
        {"name": part.name, "weight": part.weight, "items": [item.text for item in part.items]}
        for part in current.indicators
    ]
    if definition == shown:
        return current
    audit.record(administrator, "changed_indicators", unit)
    return IndexVersion.objects.create(unit=unit, number=seen + 1, definition=definition)


def _checked(name: str, weight: int, items: Sequence[str]) -> dict[str, Any]:
    name = " ".join(name.split())
    texts = [" ".join(text.split()) for text in items if text.strip()]
    if not 0 < len(name) <= LONGEST_NAME:
        fault, most = _("“%(name)s”: a name has 1 to %(most)d characters."), LONGEST_NAME
    elif not 0 < weight <= HEAVIEST:
        fault, most = _("“%(name)s”: a weight is from 1 to %(most)d."), HEAVIEST
    elif not 0 < len(texts) <= MAX_ITEMS:
        fault, most = _("“%(name)s” needs 1 to %(most)d secondary indicators."), MAX_ITEMS
    elif max(map(len, texts)) > LONGEST_ITEM:
        fault, most = _("“%(name)s”: a line has at most %(most)d characters."), LONGEST_ITEM
    else:
        return {"name": name, "weight": weight, "items": texts}
    raise ValidationError(fault % {"name": name[:LONGEST_NAME], "most": most})
