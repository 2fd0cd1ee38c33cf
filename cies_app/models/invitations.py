"""Accounts that a teacher created for somebody else."""

from django.conf import settings
from django.db import models

from cies_app.models.courses import Course


class Invitation(models.Model):
    """An account that a teacher created and whose owner has not yet set a password."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Only the hash, so that a copy of the database opens no account.
    token_sha256 = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    # False once the account's address is only the word of an earlier inviter.
    mailable = models.BooleanField(default=True)
    # Where the present link went. Empty if it was shown instead.
    mailed_to = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Invitation of {self.user}"


class Introduction(models.Model):
    """Who could get the link to an account. It outlasts the link, which they may have used."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    inviter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # Whoever set the present password said that the address, which a teacher typed, is theirs.
    address_confirmed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Introduction {self.pk}"


class SeatOffer(models.Model):
    """A link with which the owner of another teacher's account joins a course as its student."""

    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    offered_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    token_sha256 = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    # The row then stays, as that teacher's word for the account.
    taken = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "student"], name="cies_one_offer")]

    def __str__(self) -> str:
        return f"Seat offer {self.pk}"
