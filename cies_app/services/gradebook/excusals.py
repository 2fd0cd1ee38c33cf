"""Excusing a student from an assignment, and taking that back."""

from django.db import transaction

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Assignment, Excusal
from cies_app.services import access, audit


@transaction.atomic
def set_excused(teacher: User, student: User, assignment: Assignment, excused: bool) -> None:
    """Asking for what is so already is no error."""
    access.require(Role.TEACHER, teacher, assignment.course)
    own = {"assignment": assignment, "student": student}
    if excused:
        granted_by = {"granted_by_name": get_adapter().name_of(teacher)}
        if Excusal.objects.get_or_create(granted_by, **own)[1]:
            audit.record(teacher, "excused", assignment, student)
    elif Excusal.objects.filter(**own).delete()[0]:
        audit.record(teacher, "withdrew_excusal", assignment, student)
