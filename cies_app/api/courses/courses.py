"""Who is asking, and their courses."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers as rest

from cies_app import models
from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Account, PersonKey, Sentences, Strict
from cies_app.services import access
from cies_app.services.enrolment import courses
from cies_app.services.people import course_settings


class Caller(rest.Serializer):
    person = Account()
    units = Sentences(help_text="The slugs of the units in which they can create a course.")


class Course(rest.Serializer):
    id = rest.UUIDField(source="course.pk")
    name = rest.CharField(source="course.name")
    unit = rest.CharField(source="course.unit.slug")
    archived = rest.BooleanField(source="course.archived")
    role = rest.ChoiceField(Role.values, allow_null=True, help_text="Null if you have none.")


class CourseFilter(Strict):
    role = rest.ChoiceField(Role.values, required=False)


class NewCourse(Strict):
    name = rest.CharField(max_length=255)
    unit = rest.CharField(required=False, help_text="A slug. Needed only if you have several.")


class CourseChange(Strict):
    name = rest.CharField(max_length=255, required=False)
    archived = rest.BooleanField(required=False, help_text="Students then cannot hand in.")


class Successor(Strict):
    teacher = PersonKey()


def _managed(user: User, course_id: UUID) -> dict[str, Any]:
    return {"course": course_settings.course_for(user, course_id)}


def _with_role(user: User, course: models.Course) -> dict[str, Any]:
    seat = access.seats(user).get(course.key)
    return {"course": course, "role": seat and seat.role}


def _require_a_unit(user: User) -> None:
    if not courses.units_open_to(user).exists():
        raise Http404


class Me(Endpoint):
    @operation(gives=Caller)
    def get(self, user: User) -> Any:
        """Whose token this is."""
        return {"person": user, "units": [unit.slug for unit in courses.units_open_to(user)]}


class Courses(Endpoint):
    @operation(query=CourseFilter, pages=Course)
    def get(self, user: User, role: str = "") -> Any:
        """The courses that you teach or take."""
        seats = access.seats(user)
        held = access.courses_of(user).order_by("name", "pk")
        rows = [{"course": each, "role": seats[each.key].role} for each in held]
        return [row for row in rows if role in ("", row["role"])]

    @operation(admit=_require_a_unit, takes=NewCourse, gives=Course, creates=True)
    def post(self, user: User, name: str, unit: str = "") -> Any:
        """Create a course, where CIES keeps the roster."""
        meant = [each for each in courses.units_open_to(user) if unit in ("", each.slug)]
        if len(meant) != 1:
            raise ValidationError({"unit": _("Choose one of your teaching units.")})
        return {"course": courses.create_course(user, meant[0], name), "role": Role.TEACHER}


class OneCourse(Endpoint):
    @operation(gives=Course)
    def get(self, user: User, course: models.Course) -> Any:
        """A course, and your role in it."""
        return _with_role(user, course)

    @operation(finds=_managed, takes=CourseChange, gives=Course)
    def patch(self, user: User, course: models.Course, **sent: Any) -> Any:
        """Rename, archive or restore a course that you teach, or whose unit you run."""
        with transaction.atomic():
            if "name" in sent:
                course_settings.rename(user, course, sent["name"])
            if "archived" in sent:
                course_settings.set_archived(user, course, sent["archived"])
        return _with_role(user, course)


class HandOver(Endpoint):
    @operation(finds=_managed, pages=Account)
    def get(self, user: User, course: models.Course) -> Any:
        """Whom the course can be handed to."""
        return sorted(course_settings.successors(user, course), key=lambda each: str(each.pk))

    @operation(finds=_managed, takes=Successor)
    def post(self, user: User, course: models.Course, teacher: str) -> None:
        """Make another of the unit's teachers teach it. If you teach it, you leave it."""
        course_settings.hand_over(user, course, teacher)
