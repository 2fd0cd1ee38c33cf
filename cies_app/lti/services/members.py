"""Keeps a course's roster the same as the LMS's (Names and Role Provisioning Services)."""

import hashlib
import logging
from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from cies_app.adapter import Role, User
from cies_app.lti import claims, seats
from cies_app.lti.models import LONGEST_ID, Context, Membership, Trouble
from cies_app.lti.platforms import is_on
from cies_app.lti.services.connecting import client_for
from cies_app.lti.services.failures import ServiceFailed
from cies_app.models import ErasedAccount, OutsideAccount
from cies_app.services.directory import erased
from cies_app.services.enrolment import grants, outside
from cies_app.services.shared.clock import pull_back
from cies_app.signals import housekeeping

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
IN_USE_FOR = timedelta(days=30)
WHILE_IN_USE, AFTERWARDS = timedelta(hours=1), timedelta(days=1)
RETRY_AFTER = timedelta(minutes=15)
LONGEST_ROUND = timedelta(seconds=10)


def user_of(issuer: str, subject: str, described: claims.Claims) -> User:
    login = "lms-" + hashlib.sha256(f"{issuer} {subject}".encode()).hexdigest()[:12]
    return outside.account_of(issuer, subject, login, claims.profile_in(described)).user


def sync(context: Context) -> None:
    """Reads every page before it changes anything, so that half a list withdraws nobody."""
    members = _members(context)
    roles = {
        subject: role
        for subject, member in members.items()
        if _is_active(member) and (role := claims.role_among(member.get("roles")))
    }
    ended = Role.TEACHER not in roles.values()
    Context.objects.filter(pk=context.pk).update(ended=ended)
    # A course that has ended or not begun lists nobody, and nobody has left it.
    if not roles:
        return
    known = _memberships(context)
    marks = ErasedAccount.objects.filter(unit=context.course.unit_id)
    kept_out = set(marks.values_list("key", flat=True))
    for subject, role in roles.items():
        if erased.key_of(context.issuer, subject) not in kept_out:
            user = user_of(context.issuer, subject, members[subject])
            if not _is_settled(known.get(subject), role):
                seats.follow_roster(user, context.course, role)
    for subject in known.keys() - roles.keys():
        seat = known[subject].enrolment
        # A manager opens a course without being on its roster.
        has_left = known[subject].listed or not _is_active(members.get(subject, {}))
        if has_left and not (ended and seat.role == Role.TEACHER):
            seats.withdraw(seat.user, context.course)


def _members(context: Context) -> dict[str, claims.Claims]:
    """By subject."""
    found = {}
    for page in client_for(context).pages(claims.MEMBERS_SCOPE, context.members_url, MEDIA_TYPE):
        members = page.get("members") if isinstance(page, dict) else None
        if not (isinstance(members, list) and all(map(_is_member, members))):
            raise ServiceFailed(Trouble.GARBLED)
        # Of two rows for one person, an active one counts.
        for member in members:
            if (subject := claims.text(member, "user_id")) not in found or _is_active(member):
                found[subject] = member
    return found


def _memberships(context: Context) -> dict[str, Membership]:
    """By subject."""
    rows = Membership.objects.filter(enrolment__course=context.course)
    accounts = OutsideAccount.objects.filter(
        source=context.issuer, user__in=rows.values("enrolment__user")
    )
    held = {row.enrolment.user.pk: row for row in rows.select_related("enrolment__user")}
    return {
        subject: held[key]
        for subject, key in accounts.values_list("subject", "user")
        if key in held
    }


def _is_settled(known: Membership | None, role: str) -> bool:
    if known is None or not known.listed:
        return False
    return known.enrolment.role == grants.higher(known.launched_role, role)


def _is_active(member: claims.Claims) -> bool:
    return bool(member.get("status", "Active") == "Active")


def _is_member(member: object) -> bool:
    return isinstance(member, dict) and 0 < len(claims.text(member, "user_id")) <= LONGEST_ID


@receiver(housekeeping)
def sync_due(**_: Any) -> None:
    if not is_on():
        return
    pull_back(Context.objects.all(), "next_sync_at", AFTERWARDS)
    began = timezone.now()
    due = Context.objects.filter(next_sync_at__lte=began).order_by("next_sync_at")
    while timezone.now() < began + LONGEST_ROUND and (context := due.first()):
        if due.filter(pk=context.pk).update(next_sync_at=began + RETRY_AFTER):
            _sync_and_note(context)


def _sync_and_note(context: Context) -> None:
    row = Context.objects.filter(pk=context.pk)
    try:
        sync(context)
    except ServiceFailed as failure:
        logger.warning(
            "The roster of course %s was not read: %s.", context.course.pk, failure.cause
        )
        row.update(sync_trouble=failure.trouble, sync_reply=failure.reply)
        if context.launched_at < timezone.now() - IN_USE_FOR:
            row.update(next_sync_at=timezone.now() + AFTERWARDS)
        return
    now = timezone.now()
    pause = WHILE_IN_USE if context.launched_at > now - IN_USE_FOR else AFTERWARDS
    row.update(synced_at=now, sync_trouble="", sync_reply="", next_sync_at=now + pause)
