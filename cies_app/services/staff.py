"""A unit's teachers and administrators, where CIES keeps the roster."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Enrolment, TeachingUnit, UnitMember
from cies_app.services import audit, people, units
from cies_app.services.class_list import read_class_list
from cies_app.services.courses import roster


def members_of(administrator: User, unit: TeachingUnit) -> QuerySet[UnitMember]:
    units.require_administrator(administrator, unit)
    roster()
    return UnitMember.objects.filter(unit=unit).select_related("user").order_by("role", "pk")


@transaction.atomic
def appoint(administrator: User, unit: TeachingUnit, names: str, role: str) -> list[people.Added]:
    """Someone who is on the staff already gets the new role."""
    members_of(administrator, unit)
    added = []
    for person in read_class_list(names):
        user, token = people.account_for(administrator, person)
        if user.pk != administrator.pk:
            defaults = {"role": UnitMember.UnitRole(role)}
            new = UnitMember.objects.update_or_create(defaults, unit=unit, user=user)[1]
            added.append(people.Added(user, new, token))
    audit.record(administrator, "changed_staff", unit)
    return added


@transaction.atomic
def dismiss(administrator: User, unit: TeachingUnit, member_id: int) -> None:
    """They stop teaching the unit's courses too. Grades that they gave stay."""
    member = get_object_or_404(members_of(administrator, unit), pk=member_id)
    if member.user.pk == administrator.pk:
        raise ValidationError(_("You cannot remove yourself. Another administrator can."))
    Enrolment.objects.filter(user=member.user, course__unit=unit, role=Role.TEACHER).delete()
    member.delete()
    audit.record(administrator, "changed_staff", unit)
