"""Email that waits to be sent. A row holds no address and no text: both are read when it is."""

import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from cies_app.models.submissions import Submission


class Notice(models.Model):
    class Kind(models.TextChoices):
        RECEIPT = "receipt"
        FLAWED = "flawed"
        UNUSABLE = "unusable"
        REQUESTED = "requested"
        RELEASED = "released"
        CORRECTED = "corrected"
        APPEALED = "appealed"
        ANSWERED = "answered"
        # These two are about the recipient's account, and have no submission.
        INVITED = "invited"
        RESET = "reset"

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        # No longer true, or nobody to send it to.
        DROPPED = "dropped"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    submission = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="notices")
    kind = models.CharField(max_length=20, choices=Kind)
    # The key of the decision, appeal or request, for the kinds that can come more than once.
    occasion = models.PositiveBigIntegerField(default=0)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Why the latest try failed.
    error = models.TextField(blank=True)
    not_before = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["submission", "recipient", "kind", "occasion"], name="cies_one_notice"
            )
        ]
        indexes = [models.Index(fields=["state", "not_before"], name="cies_notices_due")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class ReadingLanguage(models.Model):
    """The language of the last page that a person opened. Without a row, it is the site's."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    code = models.CharField(max_length=35)

    def __str__(self) -> str:
        return self.code
