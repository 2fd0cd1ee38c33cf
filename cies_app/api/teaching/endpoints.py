"""Evaluating teaching: a unit's index and rounds, the raters' forms, and the reports."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_variables
from rest_framework.parsers import MultiPartParser

from cies_app.adapter import User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Person
from cies_app.api.queue.results import SHEETS
from cies_app.api.teaching import serializers
from cies_app.models import Round, TeachingUnit
from cies_app.services import units
from cies_app.services.results.downloads import sheet_download
from cies_app.services.teaching_evaluation import (
    access,
    export,
    indices,
    past_ratings,
    raters,
    rating,
    rounds,
)
from cies_app.services.teaching_evaluation.closing import close_round
from cies_app.services.teaching_evaluation.reports import change_in, comments_on


def _unit(administrator: User, slug: str) -> dict[str, Any]:
    return {"unit": units.unit_for(administrator, slug)}


def _round(administrator: User, round_id: UUID, **keys: Any) -> dict[str, Any]:
    return {"round": access.round_for(administrator, round_id), **keys}


def _task(rater: User, evaluation_id: UUID) -> dict[str, Any]:
    return {"task": rating.task_for(rater, evaluation_id)}


class Units(Endpoint):
    @operation(pages=serializers.Unit)
    def get(self, user: User) -> Any:
        """The units that you run."""
        return units.units_run_by(user)


class Index(Endpoint):
    @operation(finds=_unit, gives=serializers.Index)
    def get(self, administrator: User, unit: TeachingUnit) -> Any:
        """The unit's current index."""
        return indices.current_index(administrator, unit)

    @operation(finds=_unit, takes=serializers.NewIndex, gives=serializers.Index)
    def put(self, administrator: User, unit: TeachingUnit, version: int, indicators: Any) -> Any:
        """Revise the index, from the version that you read."""
        parts = [{**part, "items": [item["text"] for item in part["items"]]} for part in indicators]
        return indices.revise_index(administrator, unit, version, parts)


class Courses(Endpoint):
    @operation(finds=_unit, pages=serializers.Course)
    def get(self, administrator: User, unit: TeachingUnit) -> Any:
        """The courses that can be evaluated."""
        return rounds.courses_to_evaluate(administrator, unit)


class Staff(Endpoint):
    @operation(finds=_unit, pages=Person)
    def get(self, administrator: User, unit: TeachingUnit) -> Any:
        """Who can be named as a rater."""
        return list(raters.staff_of(administrator, unit).values())


class Rounds(Endpoint):
    @operation(finds=_unit, pages=serializers.Round)
    def get(self, administrator: User, unit: TeachingUnit) -> Any:
        """The unit's rounds."""
        return access.rounds_run_by(administrator).filter(unit=unit)

    @operation(finds=_unit, takes=serializers.NewRound, gives=serializers.Round, creates=True)
    def post(self, administrator: User, unit: TeachingUnit, **given: Any) -> Any:
        """Open a round."""
        return rounds.open_round(administrator, unit, **given)


class PastRatings(Endpoint):
    parser_classes = [MultiPartParser]

    @operation(
        finds=_unit,
        limit=past_ratings.refuse_if_too_large,
        takes=serializers.PastRatings,
        gives=serializers.PastRound,
        creates=True,
    )
    def post(self, administrator: User, unit: TeachingUnit, **given: Any) -> Any:
        """Bring in a sheet of past ratings."""
        came = past_ratings.bring_in(administrator, unit, **given)
        round: Any = came.round
        round.came = came
        return round


class OneRound(Endpoint):
    @operation(finds=_round, gives=serializers.Round)
    def get(self, administrator: User, round: Round) -> Any:
        """A round."""
        return round

    @operation(finds=_round)
    def delete(self, administrator: User, round: Round) -> None:
        """Remove a round of past ratings."""
        past_ratings.remove(administrator, round)


class Evaluations(Endpoint):
    @operation(finds=_round, pages=serializers.Progress)
    def get(self, administrator: User, round: Round) -> Any:
        """How far each evaluation has come."""
        return rounds.evaluations_in(administrator, round)


class Raters(Endpoint):
    @operation(finds=_round, takes=serializers.NewRater, lists=serializers.Rater, creates=True)
    def post(self, administrator: User, round: Round, **given: Any) -> Any:
        """Name a rater."""
        return raters.name_rater(administrator, round, **given)


class OneRater(Endpoint):
    @operation(finds=_round)
    def delete(self, administrator: User, round: Round, appraisal_id: UUID) -> None:
        """Withdraw a rater."""
        raters.withdraw_rater(administrator, round, appraisal_id)


class Close(Endpoint):
    @operation(finds=_round, gives=serializers.Round)
    def post(self, administrator: User, round: Round) -> Any:
        """Close the round, which makes its reports."""
        close_round(administrator, round)
        return round


class RoundSheet(Endpoint):
    @operation(finds=_round, sends=SHEETS)
    def get(self, administrator: User, round: Round, kind: str) -> HttpResponse:
        """The round's reports as a spreadsheet."""
        return sheet_download(export.round_sheet(administrator, round, kind), "reports", kind)


class Forms(Endpoint):
    @operation(pages=serializers.Task)
    def get(self, rater: User) -> Any:
        """What you are asked to rate."""
        return rating.open_tasks(rater)


class OneForm(Endpoint):
    @operation(finds=_task, gives=serializers.Form)
    def get(self, rater: User, task: rating.Task) -> Any:
        """One form."""
        return task

    @method_decorator(sensitive_variables())
    @operation(finds=_task, takes=serializers.Rating)
    def post(self, rater: User, task: rating.Task, **given: Any) -> None:
        """Rate."""
        rating.rate(rater, task.evaluation.pk, **given)


class Reports(Endpoint):
    @operation(pages=serializers.Report)
    def get(self, reader: User) -> Any:
        """The reports that you may read."""
        return access.reports_of(reader)


class OneReport(Endpoint):
    @operation(gives=serializers.WholeReport)
    def get(self, reader: User, evaluation_id: UUID) -> Any:
        """One report, with its comments."""
        report: Any = access.report_for(reader, evaluation_id)
        report.change, report.comments = change_in(report), comments_on(reader, report)
        return report
