"""The forms that people have just sent, so that a second copy is not carried out."""

from django.db import models


class SentForm(models.Model):
    # Keyed hashes, so that the table holds no account and nothing that was typed.
    fingerprint = models.CharField(primary_key=True, max_length=64)
    sender = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)
    # Where it led, and what the person was told there. Empty while it is being carried out.
    location = models.TextField(blank=True)
    messages = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.fingerprint
