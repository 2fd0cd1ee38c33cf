"""Correcting a student's name or ID, where CIES keeps the roster."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Course, StudentId
from cies_app.models.people.roster import MAX_STUDENT_ID_LENGTH
from cies_app.services import access, audit
from cies_app.services.enrolment import seats
from cies_app.services.enrolment.courses import roster, units_open_to
from cies_app.services.enrolment.outside import local_users
from cies_app.services.shared.text import checked_text

# With the user model's field for each.
NAMES = {"given_name": "first_name", "family_name": "last_name"}


@dataclass(frozen=True)
class Details:
    student: User
    values: dict[str, str]
    correctable: set[str]


def details_of(teacher: User, course: Course, student_key: str) -> Details:
    roster()
    student = access.student_for(teacher, course, student_key)
    known = StudentId.objects.filter(course=course, student=student).first()
    values = {name: getattr(student, field, "") for name, field in NAMES.items()}
    fields = {field.name for field in student._meta.fields} if _may_be_renamed(student) else ()
    names = {name for name, field in NAMES.items() if field in fields}
    values["student_id"] = known.value if known else ""
    return Details(student, values, {"student_id", *names})


def _may_be_renamed(student: User) -> bool:
    """A directory or an LMS would put its own name back, and a teacher can enrol any colleague."""
    return local_users().filter(pk=student.pk).exists() and not (
        getattr(student, "is_staff", False)
        or units_open_to(student).exists()
        or any(seat.role == Role.TEACHER for seat in access.seats(student).values())
    )


@transaction.atomic
def correct(teacher: User, course: Course, student_key: str, **typed: str) -> None:
    """The name is the account's, and so changes in each of their courses."""
    details = details_of(teacher, course, student_key)
    student = details.student
    changed = {name: text for name, text in typed.items() if text != details.values[name]}
    if changed.keys() - details.correctable:
        raise ValidationError(_("This person's name cannot be changed here. Ask an administrator."))
    for name, text in changed.items():
        if field := NAMES.get(name):
            limit = student._meta.get_field(field).max_length or len(text)
            setattr(student, field, " ".join(checked_text(name, text, limit).split()))
            student.save(update_fields=[field])
        else:
            seats.set_student_id(course, student, checked_text(name, text, MAX_STUDENT_ID_LENGTH))
    if changed:
        audit.record(teacher, "corrected_student", course, student)
