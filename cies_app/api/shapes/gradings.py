"""The shapes of a grade. A student's has nothing of how it came about."""

from typing import Any

from rest_framework import serializers as rest

from cies_app import models
from cies_app.api.framework.fields import Strict, Time, Whole
from cies_app.scheme import RubricRow
from cies_app.services.marking import stale_check


class Seen(Strict):
    """What you had before you. Send it back as it came, so that nothing is overwritten unseen."""

    assessment = Whole(allow_null=True)
    decision = Whole(allow_null=True)
    criteria = Whole(allow_null=True)

    def validate(self, given: dict[str, Any]) -> stale_check.Seen:
        return stale_check.Seen(**given)


class MarkedRow(rest.Serializer):
    key = rest.CharField()
    title = rest.CharField()
    level = rest.IntegerField()
    level_name = rest.CharField()


class MarkedRows(rest.ListField):
    child = MarkedRow()

    def to_representation(self, rows: list[tuple[RubricRow, int]]) -> list[dict[str, Any]]:
        return [
            {"key": row.key, "title": row.title, "level": level, "level_name": row.levels[level]}
            for row, level in rows
        ]


class BriefGrade(rest.Serializer):
    grade = rest.ChoiceField(models.Grade.values)
    level = rest.IntegerField(source="value.level", allow_null=True)
    level_name = rest.CharField()


class GivenGrade(BriefGrade):
    rubric = MarkedRows(source="rubric_rows")
    reason = rest.CharField()
    comment = rest.CharField()
    teacher = rest.CharField(source="teacher_name")


class Mark(GivenGrade):
    id = rest.IntegerField()
    how = rest.ChoiceField(models.Decision.How.values)
    created_at = Time()


class Decision(Mark):
    overrides = rest.BooleanField()
    settled = rest.ChoiceField(models.Decision.Settled.values, allow_blank=True)
