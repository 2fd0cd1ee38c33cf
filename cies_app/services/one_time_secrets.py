"""Secrets that are shown once. Only a hash is stored, so a copy of the database opens nothing."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from cies_app.conf import setting


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_link() -> tuple[str, dict[str, object]]:
    """Its token, and the fields of its row."""
    token, expires_at = new_secret(), timezone.now() + timedelta(days=setting("INVITATION_DAYS"))
    return token, {"token_sha256": hashed(token), "expires_at": expires_at}
