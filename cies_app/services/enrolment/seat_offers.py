"""Joining a course with an account whose password a teacher of another course may know.

It takes both the account's password and a link from this course's teacher, and ends with a new
password. Each of the two teachers holds at most one half. So this link is never mailed: the other
teacher typed the address.
"""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from cies_app.adapter import Role, User
from cies_app.models import Course, SeatOffer
from cies_app.services import access, audit
from cies_app.services.enrolment import recovery
from cies_app.services.enrolment.courses import roster
from cies_app.services.one_time_secrets import hashed, new_link


def open_in(course: Course) -> QuerySet[SeatOffer]:
    return SeatOffer.objects.filter(course=course, taken=False)


def offer(teacher: User, course: Course, student: User) -> str:
    """The token replaces any earlier one. It is returned once and never stored."""
    token, fields = new_link()
    fields |= {"offered_by": teacher, "taken": False}
    SeatOffer.objects.update_or_create(fields, course=course, student=student)
    return token


def offer_to(student: User, token: str) -> SeatOffer | None:
    offers = SeatOffer.objects.filter(student=student, taken=False, expires_at__gt=timezone.now())
    found = offers.filter(token_sha256=hashed(token)).select_related("course").first()
    return found if found and access.teaches(found.offered_by, found.course) else None


@sensitive_variables()
@transaction.atomic
def take(student: User, token: str, password: str, *, own_address: bool = False) -> Course:
    """The new password ends the account's other sessions, and its access tokens."""
    found = offer_to(student, token)
    # Of two uses at once, only one changes the row.
    if found is None or not open_in(found.course).filter(pk=found.pk).update(taken=True):
        raise Http404
    if student.check_password(password):
        raise ValidationError(_("Choose a password that you have not used here before."))
    validate_password(password, student)
    student.set_password(password)
    student.save(update_fields=["password"])
    if own_address:
        recovery.confirm_address(student)
    roster().enrol(found.course, student, Role.STUDENT)
    audit.record(student, "joined_course", found.course, student)
    return found.course
