"""Renaming a course, archiving it and handing it over. Its unit's administrators can too."""

from collections import defaultdict
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Course, TeachingUnit
from cies_app.services import access, audit, units
from cies_app.services.enrolment import grants
from cies_app.services.enrolment.courses import active_teachers, keeps_roster, roster
from cies_app.services.shared.text import checked_text

MAX_NAME_LENGTH = 255


def course_for(user: User, course_id: UUID) -> Course:
    theirs = Q(key__in=access.keys_taught_by(user)) | Q(unit__slug__in=units.slugs_run_by(user))
    return get_object_or_404(Course.objects.filter(theirs).select_related("unit"), pk=course_id)


def courses_in(administrator: User, unit: TeachingUnit) -> list[tuple[Course, list[User]]]:
    """With their active teachers. Those that need one come first, and archived ones last."""
    units.require_administrator(administrator, unit)
    teachers = defaultdict(list)
    for taught in roster().teaching_in(unit.slug):
        if taught.teacher.is_active:
            teachers[taught.course_key].append(taught.teacher)
    rows = [(course, teachers[course.key]) for course in Course.objects.filter(unit=unit)]
    return sorted(rows, key=lambda row: (row[0].archived, bool(row[1])))


def can_rename(course: Course) -> bool:
    """A host or an LMS would put its own name back."""
    return keeps_roster() and not hasattr(course, "lti_context")


@transaction.atomic
def rename(user: User, course: Course, name: str) -> None:
    course_for(user, course.pk)
    if (name := checked_text("name", name, MAX_NAME_LENGTH)) == course.name:
        return
    if not can_rename(course):
        raise ValidationError(_("This course takes its name from another system. Rename it there."))
    if not name:
        raise ValidationError({"name": _("Give the course a name.")})
    course.name = name
    course.save(update_fields=["name"])
    audit.record(user, "renamed_course", course)


@transaction.atomic
def set_archived(user: User, course: Course, archived: bool) -> None:
    """Students send nothing to an archived course. All that it holds stays open."""
    course.unit.locked()
    course_for(user, course.pk)
    if not archived and keeps_roster() and not active_teachers(course):
        raise ValidationError(_("This course has no teacher. Hand it to one first."))
    course.archived = archived
    if Course.objects.filter(pk=course.pk).exclude(archived=archived).update(archived=archived):
        audit.record(user, "archived_course" if archived else "restored_course", course)


def successors(user: User, course: Course) -> list[User]:
    """The unit's staff and teachers, but not those who take the course."""
    staff = [each for each in roster().staff_of(course.unit.slug) if each.is_active]
    taking = set(roster().students_in(course.key).filter(pk__in=[each.pk for each in staff]))
    leaving = user if access.teaches(user, course) else None
    return [each for each in staff if each not in taking and each != leaving]


@transaction.atomic
def hand_over(user: User, course: Course, successor_key: str) -> User:
    """A teacher who does it leaves the course. Its other teachers stay."""
    course.unit.locked()
    course_for(user, course.pk)
    successor = {str(each.pk): each for each in successors(user, course)}.get(successor_key)
    if successor is None:
        raise ValidationError(_("Choose another of this unit's teachers."))
    if access.teaches(user, course):
        roster().withdraw(course, user)
    roster().enrol(course, successor, Role.TEACHER)
    grants.keep_seat(course, successor, Role.TEACHER)
    audit.record(user, "handed_course_over", course, successor)
    return successor
