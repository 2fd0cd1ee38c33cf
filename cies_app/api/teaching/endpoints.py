from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_variables
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.status import HTTP_201_CREATED, HTTP_204_NO_CONTENT

from cies_app.api.base import Endpoint, valid
from cies_app.api.teaching import serializers
from cies_app.services import units
from cies_app.services.spreadsheets import MEDIA_TYPES
from cies_app.services.teaching import access, export, indices, past_ratings, raters, rating, rounds
from cies_app.services.teaching.closing import close_round
from cies_app.services.teaching.reports import change_in, comments_on


class Units(Endpoint):
    def get(self, request: Request) -> Response:
        return self.paged(units.units_run_by(request.user), serializers.Unit)


class Index(Endpoint):
    def get(self, request: Request, slug: str) -> Response:
        index = indices.current_index(request.user, units.unit_for(request.user, slug))
        return Response(serializers.Index(index).data)

    def put(self, request: Request, slug: str) -> Response:
        unit = units.unit_for(request.user, slug)
        given = valid(serializers.NewIndex, request)
        indicators = [
            {**part, "items": [item["text"] for item in part["items"]]}
            for part in given["indicators"]
        ]
        index = indices.revise_index(request.user, unit, given["version"], indicators)
        return Response(serializers.Index(index).data)


class Courses(Endpoint):
    def get(self, request: Request, slug: str) -> Response:
        offers = rounds.courses_to_evaluate(request.user, units.unit_for(request.user, slug))
        return self.paged(offers, serializers.Course)


class Staff(Endpoint):
    def get(self, request: Request, slug: str) -> Response:
        staff = raters.staff_of(request.user, units.unit_for(request.user, slug))
        return self.paged(list(staff.values()), serializers.Person)


class Rounds(Endpoint):
    def get(self, request: Request, slug: str) -> Response:
        unit = units.unit_for(request.user, slug)
        return self.paged(access.rounds_run_by(request.user).filter(unit=unit), serializers.Round)

    def post(self, request: Request, slug: str) -> Response:
        unit = units.unit_for(request.user, slug)
        round = rounds.open_round(request.user, unit, **valid(serializers.NewRound, request))
        return Response(serializers.Round(round).data, HTTP_201_CREATED)


# A host's ATOMIC_REQUESTS would hold the database while the model is trained.
@method_decorator(transaction.non_atomic_requests, name="dispatch")
class PastRatings(Endpoint):
    parser_classes = [MultiPartParser]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # Before authentication, whose CSRF check reads the whole body.
        length = request.META.get("CONTENT_LENGTH") or ""
        past_ratings.refuse_if_too_large(int(length) if length.isdecimal() else 0)
        super().initial(request, *args, **kwargs)

    def post(self, request: Request, slug: str) -> Response:
        unit = units.unit_for(request.user, slug)
        came = past_ratings.bring_in(request.user, unit, **valid(serializers.PastRatings, request))
        counts = {
            "kept": came.kept,
            "left_out": came.left_out,
            "unused_columns": came.unused_columns,
        }
        return Response({**serializers.Round(came.round).data, **counts}, HTTP_201_CREATED)


class OneRound(Endpoint):
    def get(self, request: Request, round_id: UUID) -> Response:
        return Response(serializers.Round(access.round_for(request.user, round_id)).data)

    def delete(self, request: Request, round_id: UUID) -> Response:
        past_ratings.remove(request.user, access.round_for(request.user, round_id))
        return Response(status=HTTP_204_NO_CONTENT)


class Evaluations(Endpoint):
    def get(self, request: Request, round_id: UUID) -> Response:
        round = access.round_for(request.user, round_id)
        return self.paged(rounds.evaluations_in(request.user, round), serializers.Progress)


class Raters(Endpoint):
    def post(self, request: Request, round_id: UUID) -> Response:
        round = access.round_for(request.user, round_id)
        named = raters.name_rater(request.user, round, **valid(serializers.NewRater, request))
        return Response(serializers.Rater(named, many=True).data, HTTP_201_CREATED)


class OneRater(Endpoint):
    def delete(self, request: Request, round_id: UUID, appraisal_id: UUID) -> Response:
        raters.withdraw_rater(request.user, access.round_for(request.user, round_id), appraisal_id)
        return Response(status=HTTP_204_NO_CONTENT)


@method_decorator(transaction.non_atomic_requests, name="dispatch")
class Close(Endpoint):
    def post(self, request: Request, round_id: UUID) -> Response:
        round = access.round_for(request.user, round_id)
        close_round(request.user, round)
        return Response(serializers.Round(round).data)


class RoundSheet(Endpoint):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The address names the type, so "Accept: text/csv" is no reason to refuse."""
        return super().perform_content_negotiation(request, force=True)

    def get(self, request: Request, round_id: UUID, kind: str) -> HttpResponse:
        sheet = export.round_sheet(request.user, access.round_for(request.user, round_id), kind)
        return HttpResponse(sheet, content_type=MEDIA_TYPES[kind])


class Forms(Endpoint):
    def get(self, request: Request) -> Response:
        return self.paged(rating.open_tasks(request.user), serializers.Task)


class OneForm(Endpoint):
    def get(self, request: Request, evaluation_id: UUID) -> Response:
        return Response(serializers.Form(rating.task_for(request.user, evaluation_id)).data)

    @method_decorator(sensitive_variables())
    def post(self, request: Request, evaluation_id: UUID) -> Response:
        task = rating.task_for(request.user, evaluation_id)
        rating.rate(request.user, task.evaluation.pk, **valid(serializers.Rating, request))
        return Response(status=HTTP_204_NO_CONTENT)


class Reports(Endpoint):
    def get(self, request: Request) -> Response:
        return self.paged(access.reports_of(request.user), serializers.Report)


class OneReport(Endpoint):
    def get(self, request: Request, evaluation_id: UUID) -> Response:
        report = access.report_for(request.user, evaluation_id)
        more = {
            "index": serializers.Index(report.round.index).data,
            "change": change_in(report),
            "comments": comments_on(request.user, report),
        }
        return Response({**serializers.Report(report).data, **more})
