"""A unit's administrator changes its name, its quotas and its retention periods."""

from typing import Any

from django.db import transaction
from django.http import Http404

from cies_app.adapter import User
from cies_app.models import TeachingUnit
from cies_app.services import audit
from cies_app.services.administration import retention, units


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


@transaction.atomic
def change(administrator: User, unit: TeachingUnit, values: dict[str, Any]) -> None:
    _draft(administrator, unit, values).save(update_fields=values)
    audit.record(administrator, "changed_unit_settings", unit)
