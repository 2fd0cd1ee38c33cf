"""The tokens with which programs call REST."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    # The secret is random and long, so a fast hash is enough.
    secret_sha256 = models.CharField(max_length=64, unique=True)
    # As a session does, it ends with a new password, which a directory's withdrawal sets too.
    auth_hash = models.CharField(max_length=255)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    # A day and no time, which would cost a write for each request.
    last_used_on = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Token {self.pk}"

    @property
    def has_expired(self) -> bool:
        owner: Any = self.owner
        return self.expires_at <= timezone.now() or self.auth_hash != owner.get_session_auth_hash()
