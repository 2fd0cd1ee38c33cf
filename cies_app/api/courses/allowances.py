"""What one student is granted: an extension, or an accommodation."""

from typing import Any

from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Account, PersonKey, Rescored, Strict, Time, Whole
from cies_app.models import Assignment, Course
from cies_app.models.assignments import MAX_ATTEMPTS
from cies_app.services import access
from cies_app.services.assignments import accommodations, deadlines
from grading.criteria import WAIVABLE


class NewExtension(Strict):
    student = PersonKey()
    due_at = Time(allow_null=True, default=None)
    extra_attempts = Whole(0, MAX_ATTEMPTS, default=0)


class NewAccommodation(Strict):
    student = PersonKey()
    waived = rest.ListField(child=rest.ChoiceField(WAIVABLE), max_length=len(WAIVABLE))


class Granted(rest.Serializer):
    id = rest.IntegerField()
    student = Account()
    granted_by = rest.CharField(source="granted_by_name")


class Extension(Granted):
    due_at = Time(allow_null=True)
    extra_attempts = rest.IntegerField()


class Accommodation(Granted):
    waived = rest.ListField(child=rest.ChoiceField(WAIVABLE))


class Extensions(Endpoint):
    @operation(Role.TEACHER, pages=Extension)
    def get(self, teacher: User, assignment: Assignment) -> Any:
        """Who has more time or more attempts."""
        return deadlines.extensions_of(teacher, assignment)

    @operation(Role.TEACHER, takes=NewExtension, gives=Extension, creates=True)
    def post(self, teacher: User, assignment: Assignment, student: str, **more: Any) -> Any:
        """Give an extension, in place of the student's earlier one."""
        meant = access.student_for(teacher, assignment.course, student)
        return deadlines.extend(teacher, meant, assignment, **more)


class OneExtension(Endpoint):
    @operation(Role.TEACHER)
    def delete(self, teacher: User, assignment: Assignment, extension_id: int) -> None:
        """Withdraw an extension."""
        deadlines.withdraw_extension(teacher, assignment, extension_id)


class Accommodations(Endpoint):
    @operation(Role.TEACHER, pages=Accommodation)
    def get(self, teacher: User, course: Course) -> Any:
        """What is not held against whom."""
        return accommodations.accommodations_in(teacher, course)

    @operation(Role.TEACHER, takes=NewAccommodation, gives=Rescored)
    def post(self, teacher: User, course: Course, student: str, waived: list[str]) -> Any:
        """Give an accommodation, in place of the student's earlier one."""
        meant = access.student_for(teacher, course, student)
        return {"rescored": accommodations.accommodate(teacher, course, meant, waived)}


class OneAccommodation(Endpoint):
    @operation(Role.TEACHER, gives=Rescored)
    def delete(self, teacher: User, course: Course, accommodation_id: int) -> Any:
        """Withdraw an accommodation."""
        count = accommodations.withdraw_accommodation(teacher, course, accommodation_id)
        return {"rescored": count}
