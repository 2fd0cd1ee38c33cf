"""Getting an invitation to its owner.

A link goes by email where it can. Otherwise it is shown to the administrator who made it, and to
nobody else, for as long as it works.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Course, Enrolment, Invitation, Notice, TeachingUnit
from cies_app.services import audit, units
from cies_app.services.enrolment import invitations
from cies_app.services.mail import outbox
from cies_app.services.shared import rate_limits
from cies_app.services.shared.one_time_secrets import hashed, new_secret


class State(StrEnum):
    TO_PASS_ON = "to_pass_on"
    MAILED = "mailed"
    MAIL_FAILED = "mail_failed"
    # It works, but the reader is not the one to see it.
    PASSED_ON = "passed_on"
    ENDED = "ended"


@dataclass(frozen=True)
class Link:
    user: User
    state: State
    # Only of one to pass on.
    token: str | None = None

    @property
    def path(self) -> str | None:
        return self.token and reverse("cies:invitation", args=[self.token])

    @property
    def needs_replacing(self) -> bool:
        return self.state in (State.MAIL_FAILED, State.ENDED)


def _token_of(seed: str) -> str:
    return salted_hmac("cies.invitation", seed, algorithm="sha256").hexdigest()


def invite(administrator: User, unit: TeachingUnit, user: User) -> Link:
    """It ends any earlier link. Call it in a transaction."""
    earlier = Notice.objects.filter(recipient=user, kind=Notice.Kind.INVITED)
    if states := set(earlier.values_list("state", flat=True)):
        # One that is still waiting would replace the new link.
        earlier.delete()
    can_mail = outbox.is_set_up() and get_adapter().email_of(user)
    by_mail = can_mail and Notice.State.FAILED not in states
    seed = "" if by_mail else new_secret()
    token = new_secret() if by_mail else _token_of(seed)
    fields = {"unit": unit, "invited_by": administrator, "seed": seed, "mailed_to": ""}
    Invitation.objects.update_or_create(fields | invitations.stored_for(token), user=user)
    if not by_mail:
        audit.record(administrator, "saw_invitation", unit, user)
        return Link(user, State.TO_PASS_ON, token)
    if states:
        rate_limits.spend("invitation", user.pk)
    Notice.objects.create(recipient=user, kind=Notice.Kind.INVITED)
    audit.record(administrator, "mailed_invitation", unit, user)
    return Link(user, State.MAILED)


def open_in(administrator: User, unit: TeachingUnit, course: Course | None = None) -> QuerySet[Any]:
    """Those that the unit made, by sign-in name. `link_of` reads each."""
    units.require_administrator(administrator, unit)
    found = invitations.unused().filter(unit=unit).order_by(f"user__{administrator.USERNAME_FIELD}")
    if course:
        return found.filter(user__in=Enrolment.objects.filter(course=course).values("user"))
    return found


def link_of(administrator: User, invitation: Any) -> Link:
    user, token = invitation.user, _token_of(invitation.seed)
    if invitation.letter == Notice.State.FAILED:
        return Link(user, State.MAIL_FAILED)
    if invitation.letter == Notice.State.DROPPED or not invitations.works(invitation):
        return Link(user, State.ENDED)
    if invitation.letter or invitation.mailed_to:
        return Link(user, State.MAILED)
    if invitation.invited_by == administrator and hashed(token) == invitation.token_sha256:
        return Link(user, State.TO_PASS_ON, token)
    return Link(user, State.PASSED_ON)


@transaction.atomic
def renew(administrator: User, unit: TeachingUnit, user: User) -> Link:
    units.lock(administrator, unit)
    if not (
        open_in(administrator, unit).filter(user=user) and invitations.may_open(administrator, user)
    ):
        raise ValidationError(
            _(
                "This account is in use, or was not made in this unit. "
                "The site's administrator can set its password."
            )
        )
    return invite(administrator, unit, user)


def invitee_for(administrator: User, unit: TeachingUnit, user_key: str) -> User:
    try:
        return open_in(administrator, unit).get(user=user_key).user
    except (Invitation.DoesNotExist, ValueError, ValidationError):
        raise Http404 from None


@transaction.atomic
def renew_ended(administrator: User, unit: TeachingUnit, course: Course | None = None) -> None:
    units.lock(administrator, unit)
    for each in open_in(administrator, unit, course):
        if link_of(administrator, each).needs_replacing and invitations.may_open(
            administrator, each.user
        ):
            invite(administrator, unit, each.user)
