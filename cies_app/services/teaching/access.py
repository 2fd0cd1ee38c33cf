"""Who runs a unit's rounds, and who reads their reports. Everything else is a 404."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from cies_app.adapter import User, get_adapter
from cies_app.models import Evaluation, Round, TeachingUnit


def _slugs_run_by(user: User) -> set[str]:
    if not (user.is_authenticated and user.is_active):
        return set()
    return set(get_adapter().units_run_by(user))


def units_run_by(user: User) -> QuerySet[TeachingUnit]:
    """Also gives a host's new unit its row."""
    slugs = _slugs_run_by(user)
    units = TeachingUnit.objects.filter(slug__in=slugs)
    for slug in slugs.difference(units.values_list("slug", flat=True)):
        TeachingUnit.with_slug(slug)
    return units


def unit_for(administrator: User, slug: str) -> TeachingUnit:
    return get_object_or_404(units_run_by(administrator), slug=slug)


def administers(user: User, unit: TeachingUnit) -> bool:
    return unit.slug in _slugs_run_by(user)


def require_administrator(user: User, unit: TeachingUnit) -> None:
    if not administers(user, unit):
        raise Http404


def lock(administrator: User, unit: TeachingUnit) -> None:
    """Holds other administrators' changes to the unit back until the transaction ends."""
    require_administrator(administrator, unit)
    TeachingUnit.objects.select_for_update().get(pk=unit.pk)


def rounds_run_by(administrator: User) -> QuerySet[Round]:
    rounds = Round.objects.filter(unit__slug__in=_slugs_run_by(administrator))
    return rounds.select_related("unit", "index")


def round_for(administrator: User, round_id: UUID) -> Round:
    return get_object_or_404(rounds_run_by(administrator), pk=round_id)


def reports_of(user: User) -> QuerySet[Evaluation]:
    """Of closed rounds alone: their own, and all those in the units that they run."""
    if not (user.is_authenticated and user.is_active):
        return Evaluation.objects.none()
    theirs = Q(teacher=user.pk) | Q(round__unit__slug__in=_slugs_run_by(user))
    return (
        Evaluation.objects.filter(theirs, round__state=Round.State.CLOSED)
        .select_related("round__unit", "round__index")
        .order_by("-round__held_on", "-round__created_at", "course_name", "teacher_name", "pk")
    )


def own_reports(teacher: User) -> QuerySet[Evaluation]:
    return reports_of(teacher).filter(teacher=teacher.pk)


def report_for(user: User, evaluation_id: UUID) -> Evaluation:
    return get_object_or_404(reports_of(user), pk=evaluation_id)
