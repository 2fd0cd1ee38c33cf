"""What is not held against a student, in every assignment of a course."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Accommodation, Course
from cies_app.services import access, audit
from cies_app.services.scoring import rescore_student
from cies_app.services.shared.names import searchable_name
from grading.criteria import WAIVABLE


def accommodations_in(teacher: User, course: Course) -> list[Accommodation]:
    access.require(Role.TEACHER, teacher, course)
    granted = Accommodation.objects.filter(course=course).select_related("student")
    return sorted(granted, key=lambda each: searchable_name(each.student))


@transaction.atomic
def accommodate(teacher: User, course: Course, student: User, waived: Collection[str]) -> int:
    """Replaces their earlier one. Returns how many submissions will be scored again."""
    access.require(Role.TEACHER, teacher, course)
    access.require(Role.STUDENT, student, course)
    if not waived or not set(waived) <= set(WAIVABLE):
        raise ValidationError({"waived": _("Choose what to waive.")})
    names = [name for name in WAIVABLE if name in waived]
    theirs = Accommodation.objects.filter(course=course, student=student)
    if theirs.values_list("waived", flat=True).first() == names:
        return 0
    granted = {"waived": names, "granted_by_name": get_adapter().name_of(teacher)}
    Accommodation.objects.update_or_create(granted, course=course, student=student)
    audit.record(teacher, "gave_accommodation", course, student)
    return rescore_student(course, student)


@transaction.atomic
def withdraw_accommodation(teacher: User, course: Course, accommodation_id: int) -> int:
    """Returns how many submissions will be scored again."""
    access.require(Role.TEACHER, teacher, course)
    granted = Accommodation.objects.filter(course=course, pk=accommodation_id).first()
    if granted is None:
        return 0
    granted.delete()
    audit.record(teacher, "withdrew_accommodation", course, granted.student)
    return rescore_student(course, granted.student)
