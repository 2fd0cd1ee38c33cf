"""The shapes of a grade. A student's has nothing of how it came about."""

from typing import Any

from rest_framework import serializers as rest

from cies_app import models
from cies_app.api.framework.fields import Strict, Time, Whole
from cies_app.api.shapes.decimals import Points
from cies_app.grade_value import GradeValue
from cies_app.i18n.decimals import json_number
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
    points = Points(allow_null=True)


class MarkedRows(rest.ListField):
    child = MarkedRow()

    def to_representation(self, value: GradeValue) -> list[dict[str, Any]]:
        scored = value.scheme.scored_rows
        return [
            {
                "key": row.key,
                "title": row.title,
                "level": level,
                "level_name": row.levels[level],
                "points": json_number(row.points[level]) if row in scored else None,
            }
            for row, level in value.rubric_rows
        ]


class AppliedComment(rest.Serializer):
    id = rest.IntegerField(source="key")
    text = rest.CharField()
    points = Points()


class BriefGrade(rest.Serializer):
    grade = rest.ChoiceField(models.Grade.values)
    level = rest.IntegerField(source="value.level", allow_null=True)
    level_name = rest.CharField()
    points = Points(allow_null=True, help_text="The total, after any late penalty.")
    score = Points(source="counted.number", help_text="What an LMS gets, however it is graded.")
    max_score = Points(source="counted.scheme.max_score")


class GivenGrade(BriefGrade):
    rubric = MarkedRows(source="value")
    typed_points = Points(allow_null=True, help_text="What was sent as `points`, if anything.")
    adjustment = Points()
    scored_comments = AppliedComment(source="as_given.scored_comments", many=True)
    days_late = rest.IntegerField()
    late_penalty = Points(source="as_given.penalty", help_text="The points taken off.")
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
    recalculated = rest.BooleanField(help_text="The same marks, totalled again after a change.")
