"""Roles in the roster that come from outside. Taking one back leaves what was granted locally."""

from typing import Any

from django.db import transaction

from cies_app.adapter import Role, User
from cies_app.models import Course, Enrolment, Grant, LapsedSeat, TeachingUnit, UnitMember
from cies_app.services import audit

Place = TeachingUnit | Course

RANKS = ("", "student", "teacher", "administrator")


def higher(*roles: str) -> str:
    return max(roles, key=RANKS.index)


def places_granted(user: User) -> set[Place]:
    members = UnitMember.objects.filter(user=user, grant__isnull=False).select_related("unit")
    seats = Enrolment.objects.filter(user=user, grant__isnull=False).select_related("course")
    return {*(member.unit for member in members), *(seat.course for seat in seats)}


@transaction.atomic
def grant(user: User, place: Place, role: str) -> None:
    """Make `role` what the outside gives this user here. An empty role takes the grant back."""
    rows: Any
    where: dict[str, Place]
    if isinstance(place, Course):
        rows, where, link = Enrolment.objects, {"course": place}, "enrolment"
    else:
        rows, where, link = UnitMember.objects, {"unit": place}, "member"
    row, created = rows.select_for_update().filter(user=user, **where).first(), False
    if row is None and role:
        row, created = rows.get_or_create(user=user, **where, defaults={"role": role})
    if row is None:
        return
    before = "" if created else row.role
    marked = Grant.objects.filter(**{link: row})
    old = marked.first()
    local = old.local_role if old and old.role == before else before
    after = higher(local, role)
    if not role:
        marked.delete()
    elif not old or (old.role, old.local_role) != (after, local):
        Grant.objects.update_or_create({"role": after, "local_role": local}, **{link: row})
    if after == before:
        return
    if after:
        rows.filter(pk=row.pk).update(role=after)
    else:
        row.delete()
    if isinstance(place, TeachingUnit) and not after:
        _suspend_teaching(user, place)
    elif isinstance(place, TeachingUnit) and not before:
        _resume_teaching(user, place)
    if higher(before, after) == after:
        audit.record(None, "granted_role", place, student=user)
    else:
        audit.record(None, "withdrew_role", place, student=user)


def _suspend_teaching(user: User, unit: TeachingUnit) -> None:
    """They taught its courses as one of its staff. A directory's slip must not lose which."""
    seats = Enrolment.objects.filter(user=user, course__unit=unit, role=Role.TEACHER, grant=None)
    courses = seats.values_list("course", flat=True)
    LapsedSeat.objects.bulk_create(LapsedSeat(user=user, course_id=key) for key in courses)
    seats.delete()


def _resume_teaching(user: User, unit: TeachingUnit) -> None:
    lapsed = LapsedSeat.objects.filter(user=user, course__unit=unit)
    for key in lapsed.values_list("course", flat=True):
        Enrolment.objects.update_or_create({"role": Role.TEACHER}, user=user, course_id=key)
    lapsed.delete()


def local_role(user: User, unit: TeachingUnit) -> str:
    """What they would keep without any grant. Empty for nothing."""
    member = UnitMember.objects.filter(unit=unit, user=user).first()
    if member is None:
        return ""
    old = Grant.objects.filter(member=member, role=member.role).first()
    return old.local_role if old else member.role


def appoint_locally(user: User, unit: TeachingUnit, role: str) -> bool:
    """They keep `role` when a grant ends, and a higher one while it lasts. True if they are new."""
    members = UnitMember.objects.select_for_update()
    member, created = members.get_or_create({"role": role}, unit=unit, user=user)
    marked = Grant.objects.filter(member=member)
    old = marked.first()
    held = higher(role, old.role if old and old.role != old.local_role else "")
    marked.update(role=held, local_role=role)
    members.filter(pk=member.pk).update(role=held)
    return created


def keep_seat(course: Course, user: User, role: str) -> None:
    """A teacher has added somebody who was there by a grant: they now stay when it ends."""
    granted = Grant.objects.filter(enrolment__course=course, enrolment__user=user, local_role="")
    granted.filter(role__in=RANKS[RANKS.index(role) :]).update(local_role=role)
