"""What a student learns from a released grade or from a practice run."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Sentences, Time
from cies_app.api.shapes.content import FoundPoint
from cies_app.api.shapes.evidence import Evidence, Remark
from cies_app.api.shapes.gradings import GivenGrade
from cies_app.api.shapes.standards import Scheme
from cies_app.api.submissions.comments import Comment
from cies_app.models import Submission
from cies_app.services.appeals import obstacle_to_appealing
from cies_app.services.students import feedback
from cies_app.services.students.development import development_to


class Recorded(rest.Serializer):
    id = rest.UUIDField()
    attempt = rest.IntegerField()
    practice = rest.BooleanField()


class Development(rest.Serializer):
    recordings = Recorded(many=True, help_text="Oldest first.")
    values = rest.DictField(
        child=rest.ListField(child=rest.FloatField(allow_null=True)),
        help_text="By measure, with a value for each recording.",
    )


class Advice(rest.Serializer):
    strengths = Remark(source="pointers.strengths", many=True)
    next_steps = Remark(source="pointers.next_steps", many=True)
    points = FoundPoint(source="told.points", many=True, help_text="If your teacher shares them.")
    misconceptions = FoundPoint(source="told.misconceptions", many=True, help_text="As stated.")
    evidence = Evidence(allow_null=True, help_text="Null if the analysis failed.")
    development = Development(allow_null=True)


class SummedUp(rest.Serializer):
    text = rest.CharField()
    seconds = rest.FloatField(allow_null=True, help_text="Where its passage starts.")


class FeedbackSummary(rest.Serializer):
    """From the teacher's marks. It is empty if their comment is the draft, which says the same."""

    opening = rest.CharField()
    went_well = SummedUp(many=True)
    to_work_on = SummedUp(many=True)
    next_levels = SummedUp(many=True)


class Feedback(Advice):
    summary = FeedbackSummary()
    decision = GivenGrade()
    scheme = Scheme(source="decision.value.scheme")
    released_at = Time()
    reasons = Sentences()
    comments = Comment(many=True)
    may_appeal = rest.BooleanField()


def _with_development(
    student: User, submission: Submission, advice: feedback.Advice | None
) -> dict[str, Any]:
    if advice is None:
        raise Http404
    development = development_to(student, submission, advice.left_out)
    return {**vars(advice), "development": development}


class OneFeedback(Endpoint):
    @operation(Role.STUDENT, gives=Feedback)
    def get(self, student: User, submission: Submission) -> Any:
        """Your grade and its feedback. A 404 until it is released."""
        return {
            **_with_development(student, submission, feedback.feedback_on(student, submission)),
            "released_at": submission.released_at,
            "may_appeal": not obstacle_to_appealing(student, submission),
        }


class OneAdvice(Endpoint):
    @operation(Role.STUDENT, gives=Advice)
    def get(self, student: User, submission: Submission) -> Any:
        """The advice on a practice run. A 404 until it is analysed."""
        return _with_development(student, submission, feedback.advice_on(student, submission))
