"""The default adapter, which answers from CIES's own roster."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import QuerySet

from cies_app.adapter import Adapter, Role, Seat, TaughtCourse, User
from cies_app.models import Course, Enrolment, StudentId, TeachingUnit, UnitMember


class RosterAdapter(Adapter):
    """Pages that create courses and add people appear only with this adapter or a subclass."""

    def seats_of(self, user: User) -> Iterable[Seat]:
        rows = Enrolment.objects.filter(user=user).values_list(
            "course__key", "course__name", "role", "course__unit__slug"
        )
        return [Seat(*row) for row in rows]

    def students_in(self, course_key: str) -> QuerySet[User]:
        return self._people(course_key, Role.STUDENT)

    def count_students(self, course_key: str) -> int:
        """From the index alone, where counting the users would look each of them up."""
        return Enrolment.objects.filter(course__key=course_key, role=Role.STUDENT).count()

    def students_not_among(self, course_key: str, keys: QuerySet[Any]) -> QuerySet[User]:
        enrolled = Enrolment.objects.filter(course__key=course_key, role=Role.STUDENT)
        # In order, the two indexes are merged in one pass. Django keeps a slice's order alone.
        others = enrolled.values("user").difference(keys).order_by("user")[: sys.maxsize]
        return get_user_model()._default_manager.filter(pk__in=others)

    def student_ids_in(self, course_key: str) -> Mapping[Any, str]:
        return dict(
            StudentId.objects.filter(course__key=course_key).values_list("student", "value")
        )

    def teachers_in(self, course_key: str) -> QuerySet[User]:
        return self._people(course_key, Role.TEACHER)

    def units_open_to(self, user: User) -> QuerySet[TeachingUnit]:
        """The units in which this person may create a course."""
        if getattr(user, "is_superuser", False):
            if not TeachingUnit.objects.exists():
                TeachingUnit.with_slug()
            return TeachingUnit.objects.all()
        return TeachingUnit.objects.filter(
            pk__in=UnitMember.objects.filter(user=user).values("unit")
        )

    def units_run_by(self, user: User) -> Iterable[str]:
        if getattr(user, "is_superuser", False):
            return TeachingUnit.objects.values_list("slug", flat=True)
        run = UnitMember.objects.filter(user=user, role=UnitMember.UnitRole.ADMINISTRATOR)
        return run.values_list("unit__slug", flat=True)

    def teaching_in(self, unit: str) -> Iterable[TaughtCourse]:
        rows = Enrolment.objects.filter(course__unit__slug=unit, role=Role.TEACHER)
        return [
            TaughtCourse(row.course.key, row.course.name, row.user)
            for row in rows.select_related("course", "user")
        ]

    def staff_of(self, unit: str) -> Iterable[User]:
        members = UnitMember.objects.filter(unit__slug=unit).select_related("user")
        return {*super().staff_of(unit), *(member.user for member in members)}

    def enrol(self, course: Course, user: User, role: Role) -> bool:
        """False if the person was in the course already; their role then stays as it is."""
        return Enrolment.objects.get_or_create(course=course, user=user, defaults={"role": role})[1]

    def withdraw(self, course: Course, user: User) -> None:
        Enrolment.objects.filter(course=course, user=user).delete()

    def _people(self, course_key: str, role: Role) -> QuerySet[User]:
        enrolled = Enrolment.objects.filter(course__key=course_key, role=role)
        return get_user_model()._default_manager.filter(pk__in=enrolled.values("user"))
