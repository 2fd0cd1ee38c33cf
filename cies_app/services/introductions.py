"""A teacher can create an account in any name and use its link. So its name proves nothing, and
it gets no role beyond that teacher's own until an administrator has asked its supposed owner."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.auth.outside import local_users
from cies_app.models import Course, Introduction, TeachingUnit, UnitMember
from cies_app.services import access, units


def _is_vouched_for(user: User, unit: TeachingUnit, course: Course | None = None) -> bool:
    introduction = Introduction.objects.filter(user=user, user__in=local_users()).first()
    if introduction is None:
        return True
    inviter = introduction.inviter
    return inviter is not None and (
        units.administers(inviter, unit) or (course is not None and access.teaches(inviter, course))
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


def require_fit_to_teach(user: User, course: Course) -> None:
    on_the_staff = UnitMember.objects.filter(unit=course.unit_id, user=user).exists()
    if not (
        on_the_staff
        or course.key in access.seats(user)
        or _is_vouched_for(user, course.unit, course)
    ):
        raise ValidationError(
            _(
                "The account %(login)s was created by a teacher of another course, who could have "
                "set its password. Ask the unit's administrator to add it to the staff first."
            ),
            params={"login": user.get_username()},
        )
