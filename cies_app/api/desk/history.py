"""All that happened to a submission."""

from typing import Any

from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Time
from cies_app.api.shapes.gradings import Decision, Mark
from cies_app.api.submissions.comments import Comment
from cies_app.models import MarkingEvent, Submission, Verdict
from cies_app.services.marking import presence
from cies_app.services.marking.history import history_of


class Scoring(rest.Serializer):
    id = rest.IntegerField()
    verdict = rest.ChoiceField(Verdict.values)
    probability = rest.FloatField(allow_null=True)
    criteria_version = rest.IntegerField(source="criteria.number")
    model_version = rest.CharField()


class Event(rest.Serializer):
    kind = rest.ChoiceField(MarkingEvent.Kind.values)
    teacher = rest.CharField(source="teacher_name")
    detail = rest.CharField()


class Step(rest.Serializer):
    """It has the one field that its `kind` names."""

    kind = rest.ChoiceField(["assessment", "mark", "decision", "comment", "event"])
    time = Time()
    assessment = Scoring(required=False)
    mark = Mark(required=False)
    decision = Decision(required=False)
    comment = Comment(required=False)
    event = Event(required=False)


class History(Endpoint):
    @operation(Role.TEACHER, pages=Step)
    def get(self, teacher: User, submission: Submission) -> Any:
        """Newest first, without a hidden verdict or a mark that is still sealed."""
        presence.record_view(teacher, submission, "desk")
        return [{**vars(step), step.kind: step.row} for step in history_of(teacher, submission)]
