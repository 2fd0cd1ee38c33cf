"""Creating a course, where CIES keeps the roster."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Course, TeachingUnit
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
