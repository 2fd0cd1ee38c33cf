"""Closing a round for good, and storing its reports."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from cies_app.adapter import User
from cies_app.models import Appraisal, Ballot, Evaluation, Group, RatingPool, Round
from cies_app.models.teaching import Rating
from cies_app.services import audit, units
from cies_app.services.teaching_evaluation.reports import groups_in
from cies_app.services.teaching_evaluation.scale import FEWEST_STUDENTS

TREND_ROUNDS = 6
State = Round.State


def close_round(administrator: User, round: Round) -> None:
    """Safe to repeat: a second call finishes an interrupted one, or changes nothing.

    Call it outside any transaction, which on SQLite would hold back every other writer.
    """
    units.require_administrator(administrator, round.unit)
    row = Round.objects.filter(pk=round.pk)
    with transaction.atomic():
        row.filter(state=State.OPEN).update(state=State.CLOSING, closed_at=timezone.now())
        Ballot.objects.filter(evaluation__round=round).delete()
        # Deleted rather than hidden, so that no figure and no model can ever come from them.
        RatingPool.objects.filter(
            round=round, group=Group.STUDENT, size__lt=FEWEST_STUDENTS
        ).delete()
    if row.filter(state=State.CLOSING).exists():
        # Training takes seconds, so it holds no lock.
        method, evaluations = _reports(round)
        with transaction.atomic():
            if row.filter(state=State.CLOSING).update(state=State.CLOSED, method=method):
                Evaluation.objects.bulk_update(evaluations, ["figures"], batch_size=100)
                audit.record(administrator, "closed_round", round.unit, name=round.name)
    round.refresh_from_db()


def _reports(round: Round) -> tuple[dict[str, Any], list[Evaluation]]:
    # Pages have no use for SciPy or the engine, which are slow to load.
    from cies_app.services.teaching_evaluation.figures import figures_of
    from cies_app.services.teaching_evaluation.scorers import scorer_for

    scorer, method = scorer_for(round)
    ratings = _ratings_by_evaluation(round)
    evaluations = list(Evaluation.objects.filter(round=round, pk__in=ratings))
    history = _history(round)
    grouped = [
        {group: given[group] for group in Group.values if group in given}
        for given in (ratings[evaluation.pk] for evaluation in evaluations)
    ]
    made = figures_of(grouped, round.index, scorer)
    for evaluation, figures in zip(evaluations, made, strict=True):
        earlier = [each for each in history[evaluation.person] if _same_course(each, evaluation)]
        figures["earlier"] = [_point(each) for each in earlier[1 - TREND_ROUNDS :]]
        evaluation.figures = figures
    return method, evaluations


def _ratings_by_evaluation(round: Round) -> dict[UUID, dict[str, list[Rating]]]:
    ratings: dict[UUID, dict[str, list[Rating]]] = defaultdict(lambda: defaultdict(list))
    pools = RatingPool.objects.filter(evaluation__round=round)
    for evaluation, group, pooled in pools.values_list("evaluation", "group", "ratings"):
        ratings[evaluation][group] += pooled
    appraisals = Appraisal.objects.filter(evaluation__round=round, rating__isnull=False)
    for evaluation, group, rating in appraisals.values_list("evaluation", "group", "rating"):
        ratings[evaluation][group].append(rating)
    return ratings


def _history(round: Round) -> dict[tuple[str, str], list[Evaluation]]:
    """The unit's reports up to this round's day, by teacher and oldest first."""
    reports = Evaluation.objects.filter(
        round__unit=round.unit, round__held_on__lte=round.held_on, figures__isnull=False
    ).select_related("round__index")
    history = defaultdict(list)
    for report in reports.order_by("round__held_on", "round__created_at"):
        history[report.person].append(report)
    return history


def _same_course(one: Evaluation, other: Evaluation) -> bool:
    """Many schools start a new course each term, under the old name."""
    same_row = one.course_id is not None and one.course_id == other.course_id
    return same_row or one.course_name.casefold() == other.course_name.casefold()


def _point(report: Evaluation) -> dict[str, Any]:
    figures: Any = report.figures
    method: Any = report.round.method
    return {
        "round": report.round.name,
        "held_on": report.round.held_on.isoformat(),
        "synthetic": report.round.synthetic,
        "basis": method["basis"],
        "index": report.round.index.number,
        "groups": groups_in(figures),
        **{name: figures[name] for name in ("score", "low", "high", "weighted_mean")},
    }
