"""One-time links with which the owner of a new account sets its first password."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import Http404
from django.utils import timezone

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.models import Invitation
from cies_app.services import access
from cies_app.services.courses import units_open_to
from cies_app.services.units import slugs_run_by


def _sha256(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _new_link() -> tuple[str, dict[str, object]]:
    token = secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days=setting("INVITATION_DAYS"))
    return token, {"token_sha256": _sha256(token), "expires_at": expires_at}


def create_account(teacher: User, user: User) -> str:
    """Save a new user without a password. The token is returned once and never stored."""
    user.set_unusable_password()
    user.save(force_insert=True)
    token, fields = _new_link()
    Invitation.objects.create(user=user, invited_by=teacher, **fields)
    return token


def _is_unclaimed(invitation: Invitation) -> bool:
    """The inviter has seen the link, so it must open nothing that is not theirs already."""
    user, inviter = invitation.user, invitation.invited_by
    if user.has_usable_password() or user.last_login or not user.is_active:
        return False
    if getattr(inviter, "is_superuser", False):
        return True
    return not (
        getattr(user, "is_staff", False)
        or units_open_to(user).exclude(slug__in=slugs_run_by(inviter)).exists()
        or access.keys_taught_by(user) - access.keys_taught_by(inviter)
    )


def renew(teacher: User, user: User) -> str | None:
    """A new link in place of the old, only for an unused account that this teacher created."""
    invitation = Invitation.objects.filter(user=user, invited_by=teacher).first()
    if not (invitation and _is_unclaimed(invitation)):
        return None
    if access.seats(user).keys() - access.keys_taught_by(teacher):
        return None
    token, fields = _new_link()
    Invitation.objects.filter(pk=invitation.pk).update(**fields)
    return token


def invited_user(token: str) -> User | None:
    invitations = Invitation.objects.filter(expires_at__gt=timezone.now())
    invitation = invitations.filter(token_sha256=_sha256(token)).first()
    return invitation.user if invitation and _is_unclaimed(invitation) else None


@transaction.atomic
def accept(token: str, password: str) -> None:
    user = invited_user(token)
    # Of two uses at once, only one deletes the row.
    if user is None or not Invitation.objects.filter(user=user).delete()[0]:
        raise Http404
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
