"""What a course asks of a student, and where they stand."""

from typing import Any

from django.utils import timezone
from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Strict, Time
from cies_app.api.shapes.standards import Criteria, Scheme
from cies_app.api.submissions.submissions import Attempt
from cies_app.models import Assignment, Course
from cies_app.services import practice
from cies_app.services.assignments.deadlines import terms_for
from cies_app.services.students.coursework import Status, works_of
from cies_app.services.students.task import task_for


class Terms(rest.Serializer):
    """Your own, with any extension. Null is no limit."""

    due_at = Time(allow_null=True)
    closes_at = Time(allow_null=True)
    attempts = rest.IntegerField(allow_null=True)
    attempts_left = rest.IntegerField(allow_null=True)
    extended = rest.BooleanField()
    request = rest.CharField(
        help_text="Your teacher's request for a new recording, until it is in."
    )


class Asked(rest.Serializer):
    id = rest.UUIDField(source="assignment.pk")
    title = rest.CharField(source="assignment.title")
    terms = Terms()


class Work(Asked):
    status = rest.ChoiceField(Status.values)
    attempt = Attempt(allow_null=True, help_text="The hand-in that counts.")
    graded = Attempt(allow_null=True, help_text="The hand-in with your released grade.")
    feedback = rest.UUIDField(
        source="feedback_id", allow_null=True, help_text="The submission with a grade or an appeal."
    )
    appeal_answered = rest.BooleanField()


class WorkFilter(Strict):
    status = rest.ChoiceField(Status.values, required=False)


class Task(Asked):
    instructions = rest.CharField(source="assignment.instructions")
    criteria = Criteria()
    scheme = Scheme()
    obstacle = rest.CharField(help_text="Why you cannot hand in now. Empty if you can.")
    practice_runs_left = rest.IntegerField()


class Coursework(Endpoint):
    @operation(Role.STUDENT, query=WorkFilter, pages=Work)
    def get(self, student: User, course: Course, status: str = "") -> Any:
        """Your assignments, newest first."""
        return [work for work in works_of(student, course) if status in ("", work.status)]


class OneTask(Endpoint):
    @operation(Role.STUDENT, gives=Task)
    def get(self, student: User, assignment: Assignment) -> Any:
        """What an assignment asks of you."""
        terms = terms_for(student, assignment)
        return {
            **vars(task_for(student, assignment)),
            "assignment": assignment,
            "terms": terms,
            "obstacle": terms.obstacle(timezone.now()),
            "practice_runs_left": practice.runs_left(student, assignment),
        }
