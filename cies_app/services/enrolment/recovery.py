"""Who may get a link to a new password by email."""

from django.db import transaction
from django.db.models import Q, QuerySet

from cies_app.adapter import User
from cies_app.models import Enrolment, TeachingUnit, UnconfirmedAddress, UnitMember
from cies_app.services import audit, units
from cies_app.services.enrolment.outside import local_users


def may_reset(user: User) -> bool:
    return (
        user.is_active
        and user.has_usable_password()
        and local_users().filter(pk=user.pk).exists()
        and not UnconfirmedAddress.objects.filter(user=user).exists()
    )


def unconfirmed_in(administrator: User, unit: TeachingUnit) -> QuerySet[UnconfirmedAddress]:
    units.require_administrator(administrator, unit)
    staff = UnitMember.objects.filter(unit=unit).values("user")
    enrolled = Enrolment.objects.filter(course__unit=unit).values("user")
    found = UnconfirmedAddress.objects.filter(Q(user__in=staff) | Q(user__in=enrolled))
    return found.select_related("user").order_by("pk")


@transaction.atomic
def confirm_addresses(administrator: User, unit: TeachingUnit, keys: list[int]) -> None:
    for each in unconfirmed_in(administrator, unit).filter(pk__in=keys):
        each.delete()
        audit.record(administrator, "confirmed_address", unit, each.user)
