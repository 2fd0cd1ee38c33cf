"""The shapes of the points that a teacher sets, and of what a student is told of them."""

from typing import Any

from rest_framework import serializers as rest

from cies_app.api.framework.fields import Strict
from cies_app.models import PointStatus
from cies_app.models.review.points import MAX_KEY_CHARACTERS
from cies_app.services.assignments.points import checked_point
from grading.criteria import MAX_POINT_CHARACTERS


class Misconception(Strict):
    key = rest.SlugField(
        required=False,
        allow_blank=True,
        max_length=MAX_KEY_CHARACTERS,
        help_text="Send it back with a new text to keep the ticks.",
    )
    text = rest.CharField(max_length=MAX_POINT_CHARACTERS)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        return vars(checked_point(**given))


class Point(Misconception):
    required = rest.BooleanField(required=False)


class FoundPoint(rest.Serializer):
    key = rest.CharField()
    point = rest.CharField()
    required = rest.BooleanField()
    status = rest.ChoiceField(PointStatus.values)
    ticked = rest.BooleanField(help_text="A teacher gave the status.")
    start = rest.FloatField(allow_null=True)
    end = rest.FloatField(allow_null=True)
    quote = rest.CharField(allow_null=True)
    on_slide = rest.BooleanField()
