"""Accounts that a teacher asks for and an administrator makes."""

from django.conf import settings
from django.db import models

from cies_app.adapter import Role
from cies_app.models.courses import Course
from cies_app.models.people.roster import MAX_STUDENT_ID_LENGTH
from cies_app.models.units import TeachingUnit


class AccountRequest(models.Model):
    """Somebody on a teacher's list who has no account, until an administrator answers."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20, choices=Role)
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # The fields of `class_list.Person`.
    login = models.CharField(max_length=254)
    name = models.TextField(blank=True)
    family_name = models.TextField(blank=True)
    email = models.TextField(blank=True)
    student_id = models.CharField(max_length=MAX_STUDENT_ID_LENGTH, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "login"], name="cies_one_request")]

    def __str__(self) -> str:
        return f"Account request {self.pk}"


class Invitation(models.Model):
    """An account whose owner has not yet set a password."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Whose administrators may make a new link.
    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+")
    # Who made the present link.
    invited_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # The link follows from the seed and the secret key, so a copy of the database opens no account.
    seed = models.CharField(max_length=64, blank=True)
    token_sha256 = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    # Where the present link went. Empty if it was shown instead.
    mailed_to = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Invitation of {self.user}"


class UnconfirmedAddress(models.Model):
    """An account from when teachers made them, whose address nobody has confirmed since."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Unconfirmed address {self.pk}"
