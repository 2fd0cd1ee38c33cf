"""Who runs a unit's rounds, and who reads their reports. Everything else is a 404."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from cies_app.adapter import User
from cies_app.models import Evaluation, Round
from cies_app.services.units import slugs_run_by


def rounds_run_by(administrator: User) -> QuerySet[Round]:
    rounds = Round.objects.filter(unit__slug__in=slugs_run_by(administrator))
    return rounds.select_related("unit", "index")


def round_for(administrator: User, round_id: UUID) -> Round:
    return get_object_or_404(rounds_run_by(administrator), pk=round_id)


def reports_of(user: User) -> QuerySet[Evaluation]:
    """Of closed rounds alone: their own, and all those in the units that they run."""
    if not (user.is_authenticated and user.is_active):
        return Evaluation.objects.none()
    theirs = Q(teacher=user.pk) | Q(round__unit__slug__in=slugs_run_by(user))
    return (
        Evaluation.objects.filter(theirs, round__state=Round.State.CLOSED)
        .select_related("round__unit", "round__index")
        .order_by("-round__held_on", "-round__created_at", "course_name", "teacher_name", "pk")
    )


def own_reports(teacher: User) -> QuerySet[Evaluation]:
    return reports_of(teacher).filter(teacher=teacher.pk)


def report_for(user: User, evaluation_id: UUID) -> Evaluation:
    return get_object_or_404(reports_of(user), pk=evaluation_id)
