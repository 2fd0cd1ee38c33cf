"""A student's appeal, a teacher's answer and a course's list of both."""

from typing import Any

from rest_framework import serializers as rest

from cies_app import models
from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Strict, Time
from cies_app.services import appeals
from cies_app.services.marking import presence
from cies_app.services.shared.names import name_for_markers


class Words(Strict):
    text = rest.CharField(max_length=appeals.MAX_CHARACTERS)


class Appeal(Words):
    id = rest.IntegerField()
    submission = rest.UUIDField(source="submission_id")
    created_at = Time()
    answer = rest.CharField()
    answered_at = Time(allow_null=True, help_text="Null while the appeal is open.")
    answered_by = rest.CharField(source="answered_by_name")


class ListedAppeal(Appeal):
    assignment = rest.UUIDField(source="submission.assignment_id")
    student = rest.SerializerMethodField()

    def get_student(self, appeal: Any) -> str:
        return name_for_markers(appeal.submission.student, appeal.submission.assignment)


class AppealFilter(Strict):
    only_open = rest.BooleanField(default=False)


class Appeals(Endpoint):
    @operation(pages=Appeal)
    def get(self, user: User, submission: models.Submission) -> Any:
        """Its appeals, oldest first."""
        presence.record_view(user, submission, "desk")
        return appeals.appeals_on(user, submission)

    @operation(admit=appeals.obstacle_to_appealing, takes=Words, gives=Appeal, creates=True)
    def post(self, student: User, submission: models.Submission, text: str) -> Any:
        """Appeal your released grade, once."""
        return appeals.appeal(student, submission, text)


class Answer(Endpoint):
    @operation(Role.TEACHER, takes=Words, gives=Appeal)
    def post(self, teacher: User, submission: models.Submission, appeal_id: int, text: str) -> Any:
        """Answer an appeal. This closes it and changes no grade."""
        return appeals.answer(teacher, submission, appeal_id, text)


class CourseAppeals(Endpoint):
    @operation(Role.TEACHER, query=AppealFilter, pages=ListedAppeal)
    def get(self, teacher: User, course: models.Course, only_open: bool) -> Any:
        """The open appeals from the longest waiting on, then the latest answers."""
        return (appeals.open_in if only_open else appeals.appeals_in)(teacher, course)
