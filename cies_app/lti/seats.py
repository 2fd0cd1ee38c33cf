"""A person's seat in a course, from what its launches and its roster say.

Moodle launches a non-editing teacher as an instructor, and lists them as a learner. So the roster
can raise the role that a launch gave, and only a launch can lower it.
"""

from django.db import transaction

from cies_app.adapter import User
from cies_app.lti.models import Membership
from cies_app.models import Course, Enrolment
from cies_app.services.enrolment import grants


@transaction.atomic
def follow_launch(user: User, course: Course, role: str) -> bool:
    """True if the LMS has not vouched for them here before."""
    grants.grant(user, course, role)
    seat = Enrolment.objects.get(user=user, course=course)
    return Membership.objects.update_or_create({"launched_role": role}, enrolment=seat)[1]


@transaction.atomic
def follow_roster(user: User, course: Course, role: str) -> None:
    seats = Enrolment.objects.filter(user=user, course=course)
    # A launch takes the same lock, so the role that it gives is never missed.
    known = Membership.objects.filter(enrolment=seats.select_for_update().first()).first()
    grants.grant(user, course, grants.higher(known.launched_role if known else "", role))
    Membership.objects.update_or_create({"listed": True}, enrolment=seats.get())


@transaction.atomic
def withdraw(user: User, course: Course) -> None:
    """What a teacher has given them here stays."""
    grants.grant(user, course, "")
    Membership.objects.filter(enrolment__user=user, enrolment__course=course).delete()


def role_held(user: User, course: Course) -> str:
    """Empty unless the LMS gave the seat."""
    known = Membership.objects.filter(enrolment__user=user, enrolment__course=course)
    return known.values_list("enrolment__role", flat=True).first() or ""
