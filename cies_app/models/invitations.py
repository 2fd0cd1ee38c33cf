"""Accounts that a teacher created for somebody else."""

from django.conf import settings
from django.db import models


class Invitation(models.Model):
    """An account that a teacher created and whose owner has not yet set a password."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Only the hash, so that a copy of the database opens no account.
    token_sha256 = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation of {self.user}"


class Introduction(models.Model):
    """Who was shown the link to an account. It outlasts the link, which they may have used."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    inviter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    def __str__(self) -> str:
        return f"Introduction {self.pk}"
