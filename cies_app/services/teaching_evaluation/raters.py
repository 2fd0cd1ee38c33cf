"""Naming the experts and peers of a round."""

from collections.abc import Collection
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Appraisal, Evaluation, Group, Round, TeachingUnit
from cies_app.services import audit, units
from cies_app.services.access import seats
from cies_app.services.teaching_evaluation.rounds import hold_open

NAMED_GROUPS = [Group.EXPERT, Group.PEER]


def staff_of(administrator: User, unit: TeachingUnit) -> dict[str, User]:
    """Those who can be named, by their key as text and in the order of their names."""
    units.require_administrator(administrator, unit)
    adapter = get_adapter()
    staff = sorted(adapter.staff_of(unit.slug), key=lambda user: adapter.name_of(user).casefold())
    return {str(user.pk): user for user in staff if user.is_active}


@transaction.atomic
def name_rater(
    administrator: User, round: Round, rater: str, group: str, evaluations: Collection[UUID] = ()
) -> list[Appraisal]:
    """With no evaluations given, for all but those of courses that the rater teaches or takes.

    Returns the new appraisals. One that the rater has already stays as it is.
    """
    person = staff_of(administrator, round.unit).get(rater)
    hold_open(round)
    if person is None:
        raise ValidationError({"rater": _("Choose someone on the unit's staff.")})
    if group not in NAMED_GROUPS:
        raise ValidationError({"group": _("Choose expert or peer.")})
    everything = Evaluation.objects.filter(round=round)
    chosen = everything.filter(pk__in=evaluations) if evaluations else everything
    if evaluations and chosen.count() != len(set(evaluations)):
        raise ValidationError({"evaluations": _("Choose among this round's courses.")})
    name = get_adapter().name_of(person)
    others = chosen.exclude(course__key__in=seats(person)).exclude(
        course__in=everything.filter(teacher=person, course__isnull=False).values("course")
    )
    own = chosen.exclude(pk__in=others).first()
    if own and (evaluations or not others):
        message = _("%(name)s teaches or takes %(course)s, and so cannot rate it.")
        raise ValidationError(message % {"name": name, "course": own.course_name})
    audit.record(administrator, "named_rater", round.unit, person, name=round.name)
    return Appraisal.objects.bulk_create(
        Appraisal(evaluation=evaluation, rater=person, rater_name=name, group=group)
        for evaluation in others.exclude(appraisals__rater=person)
    )


@transaction.atomic
def withdraw_rater(administrator: User, round: Round, appraisal_id: UUID) -> None:
    """Only before they have rated, so that nobody can pick among the ratings."""
    units.require_administrator(administrator, round.unit)
    hold_open(round)
    appraisal = get_object_or_404(Appraisal, evaluation__round=round, pk=appraisal_id)
    if appraisal.is_done:
        message = _("%(name)s has rated already, and the rating stays.")
        raise ValidationError(message % {"name": appraisal.rater_name}, code="conflict")
    appraisal.delete()
    audit.record(administrator, "withdrew_rater", round.unit, appraisal.rater, name=round.name)
