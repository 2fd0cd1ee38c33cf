"""A first draft of the comment for the student."""

from typing import Any

from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.desk.decisions import NewMark
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.grade_value import Choice
from cies_app.models import Submission
from cies_app.services.students.drafting import draft_feedback


class MarksSoFar(NewMark):
    """As for a mark, and any part may be missing."""

    seen = reason = comment = how = None  # type: ignore[assignment]
    name_points = rest.BooleanField(
        default=False, help_text="Name the points even where students cannot see them."
    )


class Draft(rest.Serializer):
    text = rest.CharField()
    withholds_points = rest.BooleanField(help_text="It would say more with `name_points`.")


class OneDraft(Endpoint):
    @operation(Role.TEACHER, takes=MarksSoFar, gives=Draft)
    def post(self, teacher: User, submission: Submission, name_points: bool, **marks: Any) -> Any:
        """Draft a comment from these marks, the ticks and your timed comments. Nothing is saved."""
        return draft_feedback(teacher, submission, Choice(**marks), name_points)
