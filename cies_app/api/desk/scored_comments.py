"""An assignment's saved comments that carry a deduction or a bonus."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Strict
from cies_app.api.shapes.decimals import Points
from cies_app.models import Assignment
from cies_app.services.marking.comments import MAX_CHARACTERS
from cies_app.services.marking.totals import scored_comments


class ScoredComment(Strict):
    id = rest.IntegerField(read_only=True)
    text = rest.CharField(max_length=MAX_CHARACTERS)
    points = Points(help_text="Below 0 for a deduction.")


class Recalculated(rest.Serializer):
    recalculated = rest.IntegerField(help_text="How many unreleased grades have changed.")


class ScoredComments(Endpoint):
    @operation(Role.TEACHER, pages=ScoredComment)
    def get(self, teacher: User, assignment: Assignment) -> Any:
        """The deductions and bonuses that the assignment's markers share."""
        return scored_comments.scored_comments_of(teacher, assignment)

    @operation(Role.TEACHER, takes=ScoredComment, gives=ScoredComment, creates=True)
    def post(self, teacher: User, assignment: Assignment, **given: Any) -> Any:
        """Save a comment with a deduction or a bonus."""
        return scored_comments.add(teacher, assignment, **given)


class OneScoredComment(Endpoint):
    @operation(Role.TEACHER, takes=ScoredComment, gives=Recalculated)
    def put(self, teacher: User, assignment: Assignment, scored_id: int, **given: Any) -> Any:
        """Change it, and with it every unreleased grade that uses it."""
        return {"recalculated": scored_comments.change(teacher, assignment, scored_id, **given)}

    @operation(Role.TEACHER)
    def delete(self, teacher: User, assignment: Assignment, scored_id: int) -> None:
        """Remove one that no mark uses. Any other is refused with a 409."""
        if all(e.pk != scored_id for e in scored_comments.scored_comments_of(teacher, assignment)):
            raise Http404
        scored_comments.remove(teacher, assignment, scored_id)
