"""A course's model: what is in use, how its training stands, and how well it agrees."""

from typing import Any
from uuid import UUID

from rest_framework import serializers as rest

from cies_app import models
from cies_app.adapter import User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Time
from cies_app.models import Course, TrainingRun
from cies_app.services.course_model import reports
from cies_app.services.course_model.readers import course_for_reader


class Version(rest.Serializer):
    id = rest.UUIDField()
    version = rest.CharField()
    learnt = rest.BooleanField(help_text="From the teachers' grades. Otherwise it was uploaded.")
    synthetic = rest.BooleanField()
    state = rest.ChoiceField(
        models.CourseModel.State.values, help_text="As a worker last found it."
    )
    added_at = Time()
    figures = rest.DictField()


class Run(rest.Serializer):
    started_at = Time()
    outcome = rest.ChoiceField(TrainingRun.Outcome.values)
    labels = rest.IntegerField()
    rival_version = rest.CharField(help_text="Empty for criteria.")
    figures = rest.DictField()


class Supply(rest.Serializer):
    """The labels that there are, and how many more the next training waits for."""

    qualified = rest.IntegerField()
    unqualified = rest.IntegerField()
    imported = rest.IntegerField()
    more_qualified = rest.IntegerField()
    more_unqualified = rest.IntegerField()
    more_of_any = rest.IntegerField()
    has_marks = rest.BooleanField(help_text="Enough to learn marks or levels, without a verdict.")


class ModelState(rest.Serializer):
    in_use = rest.UUIDField(source="course.model_id", allow_null=True, help_text="Null: criteria.")
    marks_model = rest.UUIDField(
        source="course.marks_model_id",
        allow_null=True,
        help_text="A model that proposes marks and levels, and gives no verdict.",
    )
    held = rest.BooleanField(source="course.model_held", help_text="A better one is only offered.")
    shares_with = rest.UUIDField(source="course.shares_with_id", allow_null=True)
    training = rest.BooleanField()
    supply = Supply()
    versions = Version(many=True)
    runs = Run(many=True)
    computed_at = Time(source="report.computed_at", allow_null=True)
    stale = rest.BooleanField(source="report.stale", help_text="A worker is to renew the figures.")
    figures = rest.DictField(source="report.figures", help_text="Agreement with the teachers.")


def _course(reader: User, course_id: UUID) -> dict[str, Any]:
    return {"course": course_for_reader(reader, course_id)}


class CourseModel(Endpoint):
    @operation(finds=_course, gives=ModelState)
    def get(self, reader: User, course: Course) -> Any:
        """For the course's teachers, and whoever runs its unit."""
        return {**vars(reports.overview(reader, course)), "course": course}
