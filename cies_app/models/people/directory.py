"""Accounts and roles that a directory or an LMS vouches for."""

from django.conf import settings
from django.db import models

from cies_app.models.courses import Course
from cies_app.models.people.roster import Enrolment, UnitMember
from cies_app.models.units import TeachingUnit


class OutsideAccount(models.Model):
    """Ties a user to whoever vouches for them. A name never does: names change and are reused."""

    DIRECTORY = "directory"

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # DIRECTORY, or the issuer of an LTI platform.
    source = models.CharField(max_length=255)
    # What the source calls this person for good.
    subject = models.CharField(max_length=255)
    # Those of the configured directory groups that held them at the latest check.
    groups = models.JSONField(default=list, blank=True)
    # The directory switched the user off, and so may switch them on again.
    withdrawn = models.BooleanField(default=False)
    next_check_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["source", "subject"], name="cies_one_outside_account")
        ]

    def __str__(self) -> str:
        return f"Account {self.pk} from {self.source}"


class Grant(models.Model):
    """Marks a row of the roster as made or raised from outside, so that this can be undone."""

    member = models.OneToOneField(UnitMember, models.CASCADE, null=True, related_name="grant")
    enrolment = models.OneToOneField(Enrolment, models.CASCADE, null=True, related_name="grant")
    # The role that the row was left with. Any other is somebody's local change.
    role = models.CharField(max_length=20)
    # What remains when the grant ends. Empty for nothing.
    local_role = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return f"Grant {self.pk} of {self.role}"


class LapsedSeat(models.Model):
    """A course that somebody taught until the grant of its unit ended. It returns with that."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Lapsed seat {self.pk}"


class ErasedAccount(models.Model):
    """Somebody whom a unit has erased, and whom their directory or LMS may still list."""

    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+")
    # A keyed hash of the source and the subject, which names nobody.
    key = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "unit"], name="cies_one_erased")]

    def __str__(self) -> str:
        return f"Erased account {self.pk}"
