"""The addresses by which an LMS registers itself, and undoing a registration.

A platform can sign in as any person of its issuer, in any unit. So only whoever runs the whole
site, and could as well edit its settings, may admit one.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.lti.models import LONGEST_ID, Registration, RegistrationLink
from cies_app.lti.platforms import Platform, is_address, is_on, origin_of
from cies_app.models import TeachingUnit
from cies_app.services import audit
from cies_app.services.directory.refusals import Refusal

LIFETIME = timedelta(days=1)


def may_register(user: User) -> bool:
    return bool(is_on() and user.is_active and getattr(user, "is_superuser", False))


def open_links(user: User, unit: TeachingUnit) -> QuerySet[RegistrationLink]:
    return _open().filter(unit=unit) if may_register(user) else _open().none()


@transaction.atomic
def make(user: User, unit: TeachingUnit, lms_address: str) -> RegistrationLink:
    """It replaces any earlier one for the same LMS."""
    _require_right(user)
    address = lms_address.strip().lower()
    address = address if "://" in address else f"https://{address}"
    if not (is_address(address) and address.isascii() and len(address) <= LONGEST_ID):
        raise ValidationError(_("Give the address of the LMS, such as https://moodle.example.edu."))
    origin, now = origin_of(address).removesuffix(":443"), timezone.now()
    RegistrationLink.objects.filter(expires_at__lte=now).delete()
    RegistrationLink.objects.filter(unit=unit, origin=origin).delete()
    audit.record(user, "made_registration_link", unit, name=origin)
    return RegistrationLink.objects.create(
        unit=unit, origin=origin, made_by=user, expires_at=now + LIFETIME
    )


def cancel(user: User, unit: TeachingUnit, origin: str) -> None:
    _require_right(user)
    RegistrationLink.objects.filter(unit=unit, origin=origin.replace("\0", "")).delete()


@transaction.atomic
def remove(user: User, unit: TeachingUnit, platform: Platform) -> None:
    """Its courses and their work stay."""
    _require_right(user)
    rows = Registration.objects.filter(unit=unit, issuer=platform.issuer)
    if rows.filter(client_id=platform.client_id).delete()[0]:
        audit.record(user, "removed_lms", unit, name=platform.issuer)


def token_of(link: RegistrationLink) -> str:
    return _signer().sign(link.pk.hex)


@contextmanager
def used(token: str) -> Iterator[RegistrationLink]:
    """Held for the block: spent if that succeeds, and free again if not."""
    try:
        link = _open().filter(pk=_signer().unsign(token)).first()
    except signing.BadSignature:
        link = None
    if not (link and may_register(link.made_by) and _open().filter(pk=link.pk).update(in_use=True)):
        raise Refusal(_("This address has expired or was used already. Ask for a new one in CIES."))
    row = RegistrationLink.objects.filter(pk=link.pk)
    try:
        yield link
        row.delete()
    finally:
        row.update(in_use=False)


def _open() -> QuerySet[RegistrationLink]:
    waiting = RegistrationLink.objects.filter(in_use=False, expires_at__gt=timezone.now())
    return waiting.order_by("expires_at")


def _signer() -> signing.Signer:
    return signing.Signer(salt="cies.lti.registration", sep=".")


def _require_right(user: User) -> None:
    if not may_register(user):
        raise Http404
