"""A hand-in's points, the ticks on them, and points proposed from a model answer."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Number, Sentences, Strict
from cies_app.api.shapes.content import FoundPoint
from cies_app.api.shapes.evidence import Span
from cies_app.models import Course, PointStatus, Submission
from cies_app.services import access
from cies_app.services.assignments import points
from cies_app.services.marking import presence
from cies_app.services.ticking import ticks
from cies_app.services.ticking.rows import PointRow, point_rows


class OtherPassage(Span):
    quote = rest.CharField()
    on_slide = rest.BooleanField()


class GivenTick(rest.Serializer):
    teacher = rest.CharField(source="teacher_name")
    status = rest.ChoiceField(PointStatus.values)


class MarkedPoint(FoundPoint):
    misconception = rest.BooleanField(help_text="Then `covered` means that it was stated.")
    proposed = rest.ChoiceField(
        PointStatus.values, allow_blank=True, help_text="By CIES. Empty while a verdict is hidden."
    )
    judge = rest.CharField(help_text="The language model behind `proposed`, if there was one.")
    ticks = GivenTick(many=True, help_text="Your own alone, until both marks are in.")
    passages = OtherPassage(many=True, help_text="Other places where it may have been said.")


class NewTick(Strict):
    status = rest.ChoiceField([str(each) for each in ticks.STATUSES])
    seconds = Number(min_value=0, required=False, help_text="Picks the passage at this time.")


class ModelAnswer(Strict):
    model_answer = rest.CharField(max_length=points.MAX_ANSWER_CHARACTERS)


class ProposedPoints(rest.Serializer):
    points = Sentences()


def _shown(row: PointRow) -> dict[str, Any]:
    return vars(row.result) | vars(row)


def _one(teacher: User, submission: Submission, key: str) -> dict[str, Any]:
    for row in point_rows(teacher, submission):
        if row.result.key == key:
            return _shown(row)
    raise Http404


class Points(Endpoint):
    @operation(Role.TEACHER, pages=MarkedPoint)
    def get(self, teacher: User, submission: Submission) -> Any:
        """Each point and misconception, with its passage and its ticks."""
        presence.record_view(teacher, submission, "desk")
        return list(map(_shown, point_rows(teacher, submission)))


class OneTick(Endpoint):
    @operation(Role.TEACHER, takes=NewTick, gives=MarkedPoint)
    def put(self, teacher: User, submission: Submission, point_key: str, **given: Any) -> Any:
        """Confirm or correct a point. The verdict follows, so read the desk before you decide."""
        _one(teacher, submission, point_key)
        ticks.tick(teacher, submission, point_key, **given)
        return _one(teacher, access.submission_for(teacher, submission.pk), point_key)

    @operation(Role.TEACHER)
    def delete(self, teacher: User, submission: Submission, point_key: str) -> None:
        """Take your tick back."""
        _one(teacher, submission, point_key)
        ticks.untick(teacher, submission, point_key)


class Proposals(Endpoint):
    @operation(Role.TEACHER, takes=ModelAnswer, gives=ProposedPoints)
    def post(self, teacher: User, course: Course, model_answer: str) -> Any:
        """Propose points from a model answer. Nothing is saved."""
        return {"points": points.proposed_points(teacher, course, model_answer)}
