"""A unit's teachers and administrators, where CIES keeps the roster."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.auth import grants
from cies_app.models import Enrolment, TeachingUnit, UnitMember
from cies_app.services import audit
from cies_app.services.administration import units
from cies_app.services.enrolment import accounts, introductions, invitations
from cies_app.services.enrolment.class_list import read_class_list
from cies_app.services.enrolment.courses import roster
from cies_app.services.enrolment.delivery import delivered


def members_of(administrator: User, unit: TeachingUnit) -> QuerySet[UnitMember]:
    units.require_administrator(administrator, unit)
    roster()
    members = UnitMember.objects.filter(unit=unit).select_related("user", "grant")
    return members.order_by("role", "pk")


def appoint(
    administrator: User, unit: TeachingUnit, names: str, role: str, checked: bool = False
) -> list[accounts.Added]:
    """All of them or nobody. Someone on the staff gets the new role, and a new link if need be.

    `checked` is the administrator's word that each person signs in with their account.
    """
    members_of(administrator, unit)
    if role not in UnitMember.UnitRole.values:
        raise ValidationError(_("Staff are teachers or administrators."))
    found, added = accounts.looked_up(read_class_list(names)), []
    with transaction.atomic():
        for person, known in found:
            user, token = accounts.account_for(administrator, person, known)
            if user.pk == administrator.pk:
                continue
            introductions.require_fit_for_staff(user, unit, checked=checked)
            if token is None:
                invitations.end_if_lapsed(user)
            new = grants.appoint_locally(user, unit, role)
            token = token or invitations.renew(administrator, user)
            added.append(delivered(administrator, unit, accounts.Added(user, new, token)))
            audit.record(administrator, "changed_staff", unit, user)
    return added


@transaction.atomic
def dismiss(administrator: User, unit: TeachingUnit, member_id: int) -> None:
    """They stop teaching the unit's courses too. Grades that they gave stay."""
    member = get_object_or_404(members_of(administrator, unit), pk=member_id)
    if member.user.pk == administrator.pk:
        raise ValidationError(_("You cannot remove yourself. Another administrator can."))
    if hasattr(member, "grant"):
        raise ValidationError(
            _("A directory group gives them this role. Remove them from the group there.")
        )
    Enrolment.objects.filter(user=member.user, course__unit=unit, role=Role.TEACHER).delete()
    member.delete()
    audit.record(administrator, "changed_staff", unit, member.user)
