"""A teacher can create an account in any name and get its link. So its name proves nothing, and
it gets no role or seat beyond that teacher's own until somebody else has reached its owner."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.auth.outside import local_users
from cies_app.models import Course, Introduction, SeatOffer, TeachingUnit, UnitMember
from cies_app.services import access
from cies_app.services.administration import units


def _is_vouched_for(user: User, unit: TeachingUnit, course: Course | None = None) -> bool:
    introduction = Introduction.objects.filter(user=user, user__in=local_users()).first()
    if introduction is None:
        return True
    taken = SeatOffer.objects.filter(student=user, taken=True).select_related("offered_by")
    return any(
        units.administers(voucher, unit) or (course is not None and access.teaches(voucher, course))
        for voucher in filter(None, [introduction.inviter, *(each.offered_by for each in taken)])
    )


def require_fit_for_staff(user: User, unit: TeachingUnit, *, checked: bool) -> None:
    if _is_vouched_for(user, unit):
        return
    if not user.has_usable_password():
        # With the role, the link that they hold would stop working.
        cause = _(
            "%(login)s was invited by someone else, and has not set a password yet. "
            "Add them once they have."
        )
    elif not checked:
        cause = _(
            "The account %(login)s was created by someone else, who could have set its password. "
            "Ask its owner whether they sign in with it, then tick the box below."
        )
    else:
        return
    raise ValidationError(cause, code="unchecked", params={"login": user.get_username()})


def is_fit_for(user: User, course: Course) -> bool:
    return (
        _is_vouched_for(user, course.unit, course)
        or course.key in access.seats(user)
        or UnitMember.objects.filter(unit=course.unit_id, user=user).exists()
    )


def require_fit_to_teach(user: User, course: Course) -> None:
    if not is_fit_for(user, course):
        raise ValidationError(
            _(
                "The account %(login)s was created by a teacher of another course, who could have "
                "set its password. Ask the unit's administrator to add it to the staff first."
            ),
            params={"login": user.get_username()},
        )
