"""One-time links with which the owner of a new account sets its first password."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.http import Http404
from django.utils import timezone

from cies_app.adapter import User, get_adapter
from cies_app.conf import setting
from cies_app.models import Enrolment, Invitation, Notice, UnitMember
from cies_app.services.shared.one_time_secrets import hashed, new_secret


def unused() -> QuerySet[Any]:
    """Of accounts that belong somewhere and that nobody has entered yet."""
    own = {"user": OuterRef("user")}
    run = UnitMember.objects.filter(
        user=OuterRef("invited_by"), unit=OuterRef("unit"), role=UnitMember.UnitRole.ADMINISTRATOR
    )
    letters = Notice.objects.filter(recipient=OuterRef("user"), kind=Notice.Kind.INVITED)
    return (
        Invitation.objects.filter(
            Q(Exists(Enrolment.objects.filter(**own))) | Exists(UnitMember.objects.filter(**own)),
            user__last_login=None,
            user__password__startswith=UNUSABLE_PASSWORD_PREFIX,
        )
        .select_related("user", "invited_by")
        .annotate(inviter_runs_unit=Exists(run), letter=Subquery(letters.values("state")[:1]))
    )


def may_open(administrator: User, user: User) -> bool:
    """A link must not give a unit's administrator the whole site."""
    runs_site = getattr(user, "is_staff", False) or getattr(user, "is_superuser", False)
    return user.is_active and (getattr(administrator, "is_superuser", False) or not runs_site)


def works(invitation: Any) -> bool:
    user, inviter = invitation.user, invitation.invited_by
    if invitation.expires_at <= timezone.now() or not may_open(inviter, user):
        return False
    if invitation.mailed_to:
        return invitation.mailed_to == get_adapter().email_of(user)
    in_charge = invitation.inviter_runs_unit or getattr(inviter, "is_superuser", False)
    return in_charge and inviter.is_active


def stored_for(token: str) -> dict[str, Any]:
    expires_at = timezone.now() + timedelta(days=setting("INVITATION_DAYS"))
    return {"token_sha256": hashed(token), "expires_at": expires_at}


def to_mail(user: User) -> Invitation | None:
    """None if their link would no longer work."""
    invitation = unused().filter(user=user).first()
    return invitation if invitation and works(invitation) else None


def token_for_letter(user: User, address: str) -> str:
    """Made as the letter leaves, so that the outbox holds no link. It replaces any earlier one."""
    token = new_secret()
    Invitation.objects.filter(user=user).update(mailed_to=address, **stored_for(token))
    return token


def invited_user(token: str) -> User | None:
    invitation = unused().filter(token_sha256=hashed(token)).first()
    return invitation.user if invitation and works(invitation) else None


@transaction.atomic
def accept(token: str, password: str) -> None:
    user = invited_user(token)
    # Of two uses at once, only one deletes the row.
    if user is None or not Invitation.objects.filter(token_sha256=hashed(token)).delete()[0]:
        raise Http404
    validate_password(password, user)
    user.set_password(password)
    user.save(update_fields=["password"])
