"""What a marker calls a student."""

from typing import Any
from uuid import UUID

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Assignment
from cies_app.services.shared.text import searchable


def code_of(student_key: Any, assignment_key: UUID) -> str:
    """It differs from one assignment to the next."""
    return salted_hmac("cies.anonymous", f"{assignment_key}:{student_key}").hexdigest()[:6].upper()


def coded_name(code: str) -> str:
    return _("Student %(code)s") % {"code": code}


def name_for_markers(student: User, assignment: Assignment) -> str:
    if not assignment.anonymous:
        return get_adapter().name_of(student)
    return coded_name(code_of(student.pk, assignment.pk))


def identifier_of(user: User) -> str:
    """What tells namesakes apart. Empty where it would repeat the name."""
    adapter = get_adapter()
    identifier = adapter.identifier_of(user)
    return "" if identifier == adapter.name_of(user) else identifier


def identifier_for_markers(student: User, assignment: Assignment) -> str:
    return "" if assignment.anonymous else identifier_of(student)


def label_of(user: User) -> str:
    """The name and the identifier as one line of a list."""
    name, identifier = get_adapter().name_of(user), identifier_of(user)
    return f"{name} ({identifier})" if identifier else name


def label_for_markers(student: User, assignment: Assignment) -> str:
    return name_for_markers(student, assignment) if assignment.anonymous else label_of(student)


def searchable_name(student: User) -> str:
    return searchable(get_adapter().name_of(student))[:400]
