"""Keeps a course's roster the same as the LMS's (Names and Role Provisioning Services)."""

import hashlib
import logging
from datetime import timedelta
from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.lti import claims
from cies_app.lti.models import LONGEST_ID, Context, Trouble
from cies_app.lti.services.connecting import client_for
from cies_app.lti.services.failures import ServiceFailed
from cies_app.models import Enrolment, ErasedAccount, OutsideAccount
from cies_app.services.directory import erased
from cies_app.services.enrolment import grants, outside
from cies_app.services.shared.clock import pull_back
from cies_app.signals import housekeeping

logger = logging.getLogger(__name__)

SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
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
    seated = Enrolment.objects.filter(course=context.course, grant__isnull=False)
    roles = dict(seated.values_list("user", "grant__role"))
    listed = _listed(context)
    marks = ErasedAccount.objects.filter(unit=context.course.unit_id)
    kept_out = set(marks.values_list("key", flat=True))
    for subject, member in listed.items():
        if erased.key_of(context.issuer, subject) in kept_out:
            continue
        user = user_of(context.issuer, subject, member)
        if roles.get(user.pk) != (role := claims.role_among(member["roles"])):
            grants.grant(user, context.course, role)
    accounts = OutsideAccount.objects.filter(source=context.issuer, user__in=seated.values("user"))
    for account in accounts.select_related("user"):
        # Somebody who launched while the pages were being read is not in `roles`.
        if account.subject not in listed and account.user.pk in roles:
            grants.grant(account.user, context.course, "")


def _listed(context: Context) -> dict[str, claims.Claims]:
    """By subject, the active students and teachers."""
    listed = {}
    for page in client_for(context).pages(SCOPE, context.members_url, MEDIA_TYPE):
        members = page.get("members") if isinstance(page, dict) else None
        if not (isinstance(members, list) and all(map(_is_member, members))):
            raise ServiceFailed(Trouble.GARBLED)
        for member in members:
            if member.get("status", "Active") == "Active" and claims.role_among(
                member.get("roles")
            ):
                listed[claims.text(member, "user_id")] = member
    return listed


def _is_member(member: object) -> bool:
    return isinstance(member, dict) and 0 < len(claims.text(member, "user_id")) <= LONGEST_ID


@receiver(housekeeping)
def sync_due(**_: Any) -> None:
    if setting("LTI") is None:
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
        row.update(sync_trouble=failure.trouble)
        if context.launched_at < timezone.now() - IN_USE_FOR:
            row.update(next_sync_at=timezone.now() + AFTERWARDS)
        return
    now = timezone.now()
    pause = WHILE_IN_USE if context.launched_at > now - IN_USE_FOR else AFTERWARDS
    row.update(synced_at=now, sync_trouble="", next_sync_at=now + pause)
