"""Personal tokens, each of which lets a program do over REST what its owner may."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from cies_app.adapter import User
from cies_app.models import OutsideAccount, TeachingUnit, Token
from cies_app.services import access, audit, units
from cies_app.services.recordings.disk import skipped_if_disk_full
from cies_app.services.shared.one_time_secrets import hashed, new_secret
from cies_app.services.shared.text import checked_text

# So that a scanner can tell a leaked one.
PREFIX = "cies_"
MAX_TOKENS = 20
MAX_DAYS = 365
LONGEST_NAME = 100
SHOWN_MINUTES = 10


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(owner=user).select_related("owner")


def obstacle_to_tokens(user: User) -> str:
    """Empty if there is none. An LMS may never tell us that someone has left."""
    if OutsideAccount.objects.filter(user=user).exclude(source=OutsideAccount.DIRECTORY).exists():
        return _("An account that signs in through a learning platform cannot have tokens.")
    return ""


@sensitive_variables()
@transaction.atomic
def make_token(user: User, name: str, days: int, seed: str = "") -> str:
    """The secret is never stored. With the `seed`, `just_made` can give it again."""
    if obstacle := obstacle_to_tokens(user):
        raise ValidationError(obstacle)
    if not (name := checked_text("name", name, LONGEST_NAME)):
        raise ValidationError({"name": _("Say what the token is for.")})
    if not 1 <= days <= MAX_DAYS:
        too_long = _("A token lasts from 1 to %(most)d days.") % {"most": MAX_DAYS}
        raise ValidationError({"days": too_long})
    if tokens_of(user).count() >= MAX_TOKENS:
        too_many = _("You can have at most %(most)d tokens. Revoke one first.")
        raise ValidationError(too_many % {"most": MAX_TOKENS})
    secret, expires_at = _secret_from(seed or new_secret()), timezone.now() + timedelta(days=days)
    Token.objects.create(
        owner=user,
        name=name,
        auth_hash=user.get_session_auth_hash(),
        secret_sha256=hashed(secret),
        expires_at=expires_at,
    )
    audit.record_each(user, "made_token", _units_reached_by(user))
    return secret


@sensitive_variables()
def just_made(user: User, seed: str) -> str:
    """The secret, while the user's token is new, and otherwise nothing."""
    secret, since = _secret_from(seed), timezone.now() - timedelta(minutes=SHOWN_MINUTES)
    is_new = tokens_of(user).filter(secret_sha256=hashed(secret), created_at__gt=since).exists()
    return secret if is_new else ""


def _secret_from(seed: str) -> str:
    """With the site's key, so that a seed in a log or in a browser's history opens nothing."""
    digest = salted_hmac("cies.tokens", seed, algorithm="sha256").digest()
    return PREFIX + urlsafe_base64_encode(digest)


@transaction.atomic
def revoke(user: User, token_id: int) -> None:
    if tokens_of(user).filter(pk=token_id).delete()[0]:
        audit.record_each(user, "revoked_token", _units_reached_by(user))


@sensitive_variables()
def owner_of(secret: str) -> User | None:
    """Nobody, if the token is unknown or has expired, or its owner is inactive."""
    token = Token.objects.filter(secret_sha256=hashed(secret)).select_related("owner").first()
    if token is None or token.has_expired or not token.owner.is_active:
        return None
    if token.last_used_on != (today := timezone.now().date()):
        with skipped_if_disk_full():
            Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return token.owner


def _units_reached_by(user: User) -> QuerySet[TeachingUnit]:
    seated = Q(pk__in=access.courses_of(user).values("unit"))
    return TeachingUnit.objects.filter(seated | Q(slug__in=units.slugs_run_by(user)))
