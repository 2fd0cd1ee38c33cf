"""One-time links with which the owner of a new account sets its first password."""

from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Introduction, Invitation, Submission
from cies_app.services import access
from cies_app.services.administration.units import slugs_run_by
from cies_app.services.enrolment import recovery
from cies_app.services.enrolment.courses import units_open_to
from cies_app.services.one_time_secrets import hashed, new_link


def create_account(teacher: User, user: User) -> str:
    """Save a new user without a password. The token is returned once and never stored."""
    user.set_unusable_password()
    user.save(force_insert=True)
    token, fields = new_link()
    Invitation.objects.create(user=user, invited_by=teacher, **fields)
    Introduction.objects.create(user=user, inviter=teacher)
    return token


def _has_charge_of(inviter: User, user: User) -> bool:
    """False once either has left the course, or the unit, that the invitation was to."""
    if not inviter.is_active:
        return False
    courses, units = set(access.seats(user)), units_open_to(user)
    if not getattr(inviter, "is_superuser", False):
        courses.intersection_update(access.keys_taught_by(inviter))
        units = units.filter(slug__in=slugs_run_by(inviter))
    return bool(courses) or units.exists()


def _may_hold_link(inviter: User, user: User) -> bool:
    """The inviter may get the link, so it must open no role or work that is not theirs already."""
    if user.has_usable_password() or user.last_login or not user.is_active:
        return False
    if getattr(inviter, "is_superuser", False):
        return True
    taught, run = access.keys_taught_by(inviter), slugs_run_by(inviter)
    # Whoever appointed them to a unit's staff expects its courses to take them on.
    on_staff = set(units_open_to(user).values_list("slug", flat=True))
    teaching_elsewhere = any(
        seat.role == Role.TEACHER and key not in taught and seat.unit not in on_staff
        for key, seat in access.seats(user).items()
    )
    work = Submission.objects.filter(student=user).exclude(assignment__course__key__in=taught)
    return not (
        getattr(user, "is_staff", False) or on_staff - run or teaching_elsewhere or work.exists()
    )


def renew(teacher: User, user: User) -> str | None:
    """A new link to an unused account, for its inviter or for whoever has taken their place."""
    return take_over(teacher, user) if _has_charge_of(teacher, user) else None


@transaction.atomic
def take_over(teacher: User, user: User) -> str | None:
    """As `renew`, for a teacher who is about to enrol them."""
    invitation = Invitation.objects.select_for_update().filter(user=user).first()
    if not (invitation and _may_hold_link(teacher, user)):
        return None
    if invitation.invited_by != teacher and _has_charge_of(invitation.invited_by, user):
        return None
    if access.seats(user).keys() - access.keys_taught_by(teacher):
        return None
    token, fields = new_link()
    # An address that the sign-in name does not show may be the earlier inviter's own.
    if invitation.invited_by != teacher and get_adapter().email_of(user) != user.get_username():
        fields["mailable"] = False
    Invitation.objects.filter(pk=invitation.pk).update(invited_by=teacher, mailed_to="", **fields)
    Introduction.objects.filter(user=user).update(inviter=teacher)
    return token


def is_mailable(user: User) -> bool:
    mailable = Invitation.objects.filter(user=user, mailable=True)
    return bool(get_adapter().email_of(user)) and mailable.exists()


def to_mail(user: User) -> Invitation | None:
    """None if their link would no longer work, or is not to be mailed."""
    invitation = Invitation.objects.filter(user=user, mailable=True).first()
    return invitation if invitation and _stands(invitation) else None


def token_for_letter(user: User, address: str) -> str:
    """Made as the letter leaves, so that the outbox holds no link. It replaces any earlier one."""
    token, fields = new_link()
    Invitation.objects.filter(user=user, mailable=True).update(mailed_to=address, **fields)
    return token


def end_if_lapsed(user: User) -> bool:
    """After a removal or a corrected address. Or a new seat would make the old link work again."""
    invitation = Invitation.objects.select_related("user", "invited_by").filter(user=user).first()
    if invitation is None:
        return False
    if lapsed := _went_astray(invitation) or not _has_charge_of(invitation.invited_by, user):
        Invitation.objects.filter(pk=invitation.pk).update(expires_at=timezone.now())
    return lapsed


def _went_astray(invitation: Invitation) -> bool:
    return invitation.mailed_to not in ("", get_adapter().email_of(invitation.user))


def _stands(invitation: Invitation) -> bool:
    inviter, user = invitation.invited_by, invitation.user
    return _has_charge_of(inviter, user) and _may_hold_link(inviter, user)


def invited_user(token: str) -> User | None:
    invitations = Invitation.objects.filter(expires_at__gt=timezone.now())
    invitation = invitations.filter(token_sha256=hashed(token)).first()
    if invitation is None or _went_astray(invitation):
        return None
    return invitation.user if _stands(invitation) else None


@transaction.atomic
def accept(token: str, password: str, *, own_address: bool = False) -> None:
    user = invited_user(token)
    # Of two uses at once, only one deletes the row.
    if user is None or not Invitation.objects.filter(token_sha256=hashed(token)).delete()[0]:
        raise Http404
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
    if own_address:
        recovery.confirm_address(user)
