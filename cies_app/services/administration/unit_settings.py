"""A unit's administrator changes its name, its quotas and its retention periods."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.http import Http404

from cies_app.adapter import User
from cies_app.models import TeachingUnit
from cies_app.services import audit, units
from cies_app.services.administration import retention


def open_to(administrator: User) -> tuple[str, ...]:
    own = ("name", *TeachingUnit.STUDENT_QUOTAS, *TeachingUnit.PERIODS)
    if getattr(administrator, "is_superuser", False):
        return (*own, *TeachingUnit.UNIT_QUOTAS)
    return own


def _draft(administrator: User, unit: TeachingUnit, values: dict[str, Any]) -> TeachingUnit:
    units.require_administrator(administrator, unit)
    if values.keys() - open_to(administrator):
        raise Http404
    draft = TeachingUnit.objects.get(pk=unit.pk)
    for name, value in values.items():
        setattr(draft, name, value)
    draft.full_clean()
    return draft


def losses(administrator: User, unit: TeachingUnit, values: dict[str, Any]) -> dict[str, int]:
    """By each period that these values change, how much is past it already and would go."""
    draft = _draft(administrator, unit, values)
    return {
        period: count
        for period, rows in retention.expired(draft)
        if getattr(draft, period) != getattr(unit, period) and (count := rows.count())
    }


def change(administrator: User, unit: TeachingUnit, values: dict[str, Any]) -> None:
    save(administrator, _draft(administrator, unit, values), values)


@transaction.atomic
def save(actor: User, draft: TeachingUnit, names: Iterable[str]) -> None:
    """Those of its settings alone. The caller has checked them, and the right to change them."""
    stored = draft.locked()
    values = {name: (getattr(stored, name), getattr(draft, name)) for name in names}
    if changes := {name: (old, new) for name, (old, new) in values.items() if old != new}:
        draft.save(update_fields=changes)
        audit.record(actor, "changed_unit_settings", draft, changes=changes)
