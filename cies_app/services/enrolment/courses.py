"""Creating a course and keeping it taught, where CIES keeps the roster."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.i18n.punctuation import listed
from cies_app.models import Course, Enrolment, TeachingUnit
from cies_app.roster import RosterAdapter


def keeps_roster() -> bool:
    return isinstance(get_adapter(), RosterAdapter)


def roster() -> RosterAdapter:
    adapter = get_adapter()
    if not isinstance(adapter, RosterAdapter):
        raise Http404
    return adapter


def active_teachers(course: Course) -> set[User]:
    return {each for each in roster().teachers_in(course.key) if each.is_active}


def require_other_teachers(leaving: QuerySet[Enrolment]) -> None:
    """Without these seats, each course that takes hand-ins must still have somebody to mark."""
    teaching = leaving.filter(role=Role.TEACHER)
    alone = [
        course.name
        for course in Course.objects.filter(pk__in=teaching.values("course"), archived=False)
        if active_teachers(course) <= {seat.user for seat in teaching.filter(course=course)}
    ]
    if alone:
        raise ValidationError(
            _(
                "They are the only teacher of %(courses)s. "
                "Under Courses, first hand each to another teacher or archive it."
            ),
            params={"courses": listed(alone)},
        )


def units_open_to(user: User) -> QuerySet[TeachingUnit]:
    if keeps_roster() and user.is_active:
        return roster().units_open_to(user)
    return TeachingUnit.objects.none()


@transaction.atomic
def create_course(teacher: User, unit: TeachingUnit, name: str) -> Course:
    if not units_open_to(teacher).contains(unit):
        raise Http404
    course = Course(unit=unit, name=name)
    course.full_clean()
    course.save()
    roster().enrol(course, teacher, Role.TEACHER)
    return course
