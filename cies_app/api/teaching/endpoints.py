from uuid import UUID

from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_variables
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.status import HTTP_201_CREATED, HTTP_204_NO_CONTENT

from cies_app.api.base import Endpoint, valid
from cies_app.api.operations import described
from cies_app.api.teaching import serializers
from cies_app.services import units
from cies_app.services.spreadsheets import MEDIA_TYPES
from cies_app.services.teaching import access, export, indices, past_ratings, raters, rating, rounds
from cies_app.services.teaching.closing import close_round
from cies_app.services.teaching.reports import change_in, comments_on


class Units(Endpoint):
    @described(pages=serializers.Unit)
    def get(self, request: Request) -> Response:
        """The units that you run."""
        return self.paged(units.units_run_by(request.user), serializers.Unit)


class Index(Endpoint):
    @described(gives=serializers.Index)
    def get(self, request: Request, slug: str) -> Response:
        """The unit's current index."""
        index = indices.current_index(request.user, units.unit_for(request.user, slug))
        return Response(serializers.Index(index).data)

    @described(takes=serializers.NewIndex, gives=serializers.Index)
    def put(self, request: Request, slug: str) -> Response:
        """Revise the index, from the version that you read."""
        unit = units.unit_for(request.user, slug)
        given = valid(serializers.NewIndex, request)
        indicators = [
            {**part, "items": [item["text"] for item in part["items"]]}
            for part in given["indicators"]
        ]
        index = indices.revise_index(request.user, unit, given["version"], indicators)
        return Response(serializers.Index(index).data)


class Courses(Endpoint):
    @described(pages=serializers.Course)
    def get(self, request: Request, slug: str) -> Response:
        """The courses that can be evaluated."""
        offers = rounds.courses_to_evaluate(request.user, units.unit_for(request.user, slug))
        return self.paged(offers, serializers.Course)


class Staff(Endpoint):
    @described(pages=serializers.Person)
    def get(self, request: Request, slug: str) -> Response:
        """Who can be named as a rater."""
        staff = raters.staff_of(request.user, units.unit_for(request.user, slug))
        return self.paged(list(staff.values()), serializers.Person)


class Rounds(Endpoint):
    @described(pages=serializers.Round)
    def get(self, request: Request, slug: str) -> Response:
        """The unit's rounds."""
        unit = units.unit_for(request.user, slug)
        return self.paged(access.rounds_run_by(request.user).filter(unit=unit), serializers.Round)

    @described(takes=serializers.NewRound, gives=serializers.Round, creates=True)
    def post(self, request: Request, slug: str) -> Response:
        """Open a round."""
        unit = units.unit_for(request.user, slug)
        round = rounds.open_round(request.user, unit, **valid(serializers.NewRound, request))
        return Response(serializers.Round(round).data, HTTP_201_CREATED)


class PastRatings(Endpoint):
    parser_classes = [MultiPartParser]

    @described(takes=serializers.PastRatings, gives=serializers.PastRound, creates=True)
    def post(self, request: Request, slug: str) -> Response:
        """Bring in a sheet of past ratings."""
        unit = units.unit_for(request.user, slug)
        length = request.headers.get("Content-Length", "")
        past_ratings.refuse_if_too_large(int(length[:20]) if length.isdecimal() else 0)
        came = past_ratings.bring_in(request.user, unit, **valid(serializers.PastRatings, request))
        counts = {
            "kept": came.kept,
            "left_out": came.left_out,
            "unused_columns": came.unused_columns,
        }
        return Response({**serializers.Round(came.round).data, **counts}, HTTP_201_CREATED)


class OneRound(Endpoint):
    @described(gives=serializers.Round)
    def get(self, request: Request, round_id: UUID) -> Response:
        """A round."""
        return Response(serializers.Round(access.round_for(request.user, round_id)).data)

    @described()
    def delete(self, request: Request, round_id: UUID) -> Response:
        """Remove a round of past ratings."""
        past_ratings.remove(request.user, access.round_for(request.user, round_id))
        return Response(status=HTTP_204_NO_CONTENT)


class Evaluations(Endpoint):
    @described(pages=serializers.Progress)
    def get(self, request: Request, round_id: UUID) -> Response:
        """How far each evaluation has come."""
        round = access.round_for(request.user, round_id)
        return self.paged(rounds.evaluations_in(request.user, round), serializers.Progress)


class Raters(Endpoint):
    @described(takes=serializers.NewRater, lists=serializers.Rater, creates=True)
    def post(self, request: Request, round_id: UUID) -> Response:
        """Name a rater."""
        round = access.round_for(request.user, round_id)
        named = raters.name_rater(request.user, round, **valid(serializers.NewRater, request))
        return Response(serializers.Rater(named, many=True).data, HTTP_201_CREATED)


class OneRater(Endpoint):
    @described()
    def delete(self, request: Request, round_id: UUID, appraisal_id: UUID) -> Response:
        """Withdraw a rater."""
        raters.withdraw_rater(request.user, access.round_for(request.user, round_id), appraisal_id)
        return Response(status=HTTP_204_NO_CONTENT)


class Close(Endpoint):
    @described(gives=serializers.Round)
    def post(self, request: Request, round_id: UUID) -> Response:
        """Close the round, which makes its reports."""
        round = access.round_for(request.user, round_id)
        close_round(request.user, round)
        return Response(serializers.Round(round).data)


class RoundSheet(Endpoint):
    @described(sends=tuple(MEDIA_TYPES.values()))
    def get(self, request: Request, round_id: UUID, kind: str) -> HttpResponse:
        """The round's reports as a spreadsheet."""
        sheet = export.round_sheet(request.user, access.round_for(request.user, round_id), kind)
        return HttpResponse(sheet, content_type=MEDIA_TYPES[kind])


class Forms(Endpoint):
    @described(pages=serializers.Task)
    def get(self, request: Request) -> Response:
        """What you are asked to rate."""
        return self.paged(rating.open_tasks(request.user), serializers.Task)


class OneForm(Endpoint):
    @described(gives=serializers.Form)
    def get(self, request: Request, evaluation_id: UUID) -> Response:
        """One form."""
        return Response(serializers.Form(rating.task_for(request.user, evaluation_id)).data)

    @described(takes=serializers.Rating)
    @method_decorator(sensitive_variables())
    def post(self, request: Request, evaluation_id: UUID) -> Response:
        """Rate."""
        task = rating.task_for(request.user, evaluation_id)
        rating.rate(request.user, task.evaluation.pk, **valid(serializers.Rating, request))
        return Response(status=HTTP_204_NO_CONTENT)


class Reports(Endpoint):
    @described(pages=serializers.Report)
    def get(self, request: Request) -> Response:
        """The reports that you may read."""
        return self.paged(access.reports_of(request.user), serializers.Report)


class OneReport(Endpoint):
    @described(gives=serializers.WholeReport)
    def get(self, request: Request, evaluation_id: UUID) -> Response:
        """One report, with its comments."""
        report = access.report_for(request.user, evaluation_id)
        more = {
            "index": serializers.Index(report.round.index).data,
            "change": change_in(report),
            "comments": comments_on(request.user, report),
        }
        return Response({**serializers.Report(report).data, **more})
