"""Who runs a teaching unit. To anyone else it is a 404."""

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from cies_app.adapter import User, get_adapter
from cies_app.models import TeachingUnit


def slugs_run_by(user: User) -> set[str]:
    if not (user.is_authenticated and user.is_active):
        return set()
    return set(get_adapter().units_run_by(user))


def units_run_by(user: User) -> QuerySet[TeachingUnit]:
    """Also gives a host's new unit its row."""
    slugs = slugs_run_by(user)
    units = TeachingUnit.objects.filter(slug__in=slugs)
    for slug in slugs.difference(units.values_list("slug", flat=True)):
        TeachingUnit.with_slug(slug)
    return units


def unit_for(administrator: User, slug: str) -> TeachingUnit:
    return get_object_or_404(units_run_by(administrator), slug=slug)


def administers(user: User, unit: TeachingUnit) -> bool:
    return unit.slug in slugs_run_by(user)


def require_administrator(user: User, unit: TeachingUnit) -> None:
    if not administers(user, unit):
        raise Http404


def lock(administrator: User, unit: TeachingUnit) -> None:
    """Holds other administrators' changes to the unit back until the transaction ends."""
    require_administrator(administrator, unit)
    unit.locked()
