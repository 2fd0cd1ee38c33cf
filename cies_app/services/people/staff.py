"""A unit's teachers and administrators, where CIES keeps the roster."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Enrolment, TeachingUnit, UnitMember
from cies_app.services import audit, units
from cies_app.services.enrolment import grants
from cies_app.services.enrolment.class_list import read_class_list
from cies_app.services.enrolment.courses import require_other_teachers, roster
from cies_app.services.people import accounts


def members_of(administrator: User, unit: TeachingUnit) -> QuerySet[UnitMember]:
    units.require_administrator(administrator, unit)
    roster()
    members = UnitMember.objects.filter(unit=unit).select_related("user", "grant")
    return members.order_by("role", "pk")


def appoint(administrator: User, unit: TeachingUnit, names: str, role: str) -> list[accounts.Added]:
    """All of them or nobody. It never lowers a role."""
    members_of(administrator, unit)
    _check_role(role)
    found, added = accounts.looked_up(read_class_list(names)), []
    with transaction.atomic():
        units.lock(administrator, unit)
        for person, known in found:
            user, link = accounts.account_for(administrator, unit, person, known)
            held = grants.local_role(user, unit)
            new = grants.appoint_locally(user, unit, grants.higher(held, role))
            added.append(accounts.Added(person.login, user, new, link))
            audit.record(administrator, "changed_staff", unit, user)
    return added


@transaction.atomic
def change_role(administrator: User, unit: TeachingUnit, member_id: int, role: str) -> None:
    _check_role(role)
    user = _colleague(administrator, unit, member_id).user
    grants.appoint_locally(user, unit, role)
    audit.record(administrator, "changed_staff", unit, user)


@transaction.atomic
def dismiss(administrator: User, unit: TeachingUnit, member_id: int) -> None:
    """They stop teaching the unit's courses too. Grades that they gave stay."""
    member = _colleague(administrator, unit, member_id)
    own = Enrolment.objects.filter(course__unit=unit, role=Role.TEACHER, user=member.user)
    require_other_teachers(own)
    own.delete()
    member.delete()
    audit.record(administrator, "changed_staff", unit, member.user)


def _check_role(role: str) -> None:
    if role not in UnitMember.UnitRole.values:
        raise ValidationError(_("Staff are teachers or administrators."))


def _colleague(administrator: User, unit: TeachingUnit, member_id: int) -> UnitMember:
    """The right is checked under the lock, so that two administrators cannot remove each other."""
    unit.locked()
    member = get_object_or_404(members_of(administrator, unit), pk=member_id)
    if member.user.pk == administrator.pk:
        raise ValidationError(_("Only another administrator can change your own role."))
    if hasattr(member, "grant"):
        raise ValidationError(
            _("A directory group gives them this role. Remove them from the group there.")
        )
    return member
