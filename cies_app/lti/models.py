"""What ties an LMS's courses, activities and gradebook to those of CIES."""

import uuid

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from cies_app.models import Assignment, Course, Enrolment, TeachingUnit

LONGEST_ID = 255
LONGEST_REPLY = 200


class Trouble(models.TextChoices):
    UNREACHABLE = "unreachable", _("The LMS cannot be reached.")
    UNREGISTERED = "unregistered", _("This LMS is no longer registered here.")
    NOT_ALLOWED = "not_allowed", _("The LMS does not let CIES use this service.")
    NOT_FOUND = "not_found", _("The LMS no longer has this course or activity.")
    REFUSED = "refused", _("The LMS refused.")
    GARBLED = "garbled", _("The answer of the LMS made no sense.")
    NO_COLUMN = "no_column", _("Add this assignment to the LMS as a graded activity.")
    UNDECIDED = (
        "undecided",
        _("A teacher must open the activity in Canvas, and answer one question."),
    )


class ToolKey(models.Model):
    """The one key that CIES signs with. In the database, since machines may share no disk."""

    private_pem = models.TextField()
    public_pem = models.TextField()

    def __str__(self) -> str:
        return "The key of CIES"


class RegistrationLink(models.Model):
    """Lets one LMS register itself, once."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+")
    # Where people open that LMS.
    origin = models.CharField(max_length=LONGEST_ID)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    in_use = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Registration link for {self.origin}"


class Registration(models.Model):
    """A platform that registered itself. Its fields are those of `Platform`."""

    unit = models.ForeignKey(TeachingUnit, models.CASCADE, related_name="+")
    issuer = models.CharField(max_length=LONGEST_ID)
    client_id = models.CharField(max_length=LONGEST_ID)
    login_url = models.TextField()
    token_url = models.TextField()
    jwks_url = models.TextField()
    origins = models.JSONField(default=list)
    token_audience = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="cies_lti_one_platform")
        ]

    def __str__(self) -> str:
        return f"{self.client_id} at {self.issuer}"


class RefusedLaunch(models.Model):
    """A platform's latest, for its administrator. It names no person."""

    issuer = models.CharField(max_length=LONGEST_ID)
    client_id = models.CharField(max_length=LONGEST_ID)
    cause = models.CharField(max_length=LONGEST_REPLY)
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="cies_lti_one_refusal")
        ]

    def __str__(self) -> str:
        return self.cause


class Context(models.Model):
    """A course of an LMS."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="lti_context")
    issuer = models.CharField(max_length=LONGEST_ID)
    client_id = models.CharField(max_length=LONGEST_ID)
    deployment_id = models.CharField(max_length=LONGEST_ID)
    key = models.CharField(max_length=LONGEST_ID)
    members_url = models.TextField(blank=True)
    line_items_url = models.TextField(blank=True)
    launched_at = models.DateTimeField()
    synced_at = models.DateTimeField(null=True)
    next_sync_at = models.DateTimeField(null=True, db_index=True)
    sync_trouble = models.CharField(max_length=20, choices=Trouble, blank=True)
    sync_reply = models.CharField(max_length=LONGEST_REPLY, blank=True)
    # Its latest roster had no teacher, as that of a concluded course in Canvas has none.
    ended = models.BooleanField(default=False)
    is_canvas = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["issuer", "client_id", "deployment_id", "key"], name="cies_lti_one_context"
            )
        ]

    def __str__(self) -> str:
        return f"{self.key} at {self.issuer}"


class Membership(models.Model):
    """How the LMS has vouched for a seat. Its launches and its roster can disagree."""

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="+")
    # Empty until they first open CIES.
    launched_role = models.CharField(max_length=20, blank=True)
    # Whether a roster has ever listed them.
    listed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Membership {self.pk}"


class Activity(models.Model):
    """A link in the LMS's course, and its column in the gradebook there."""

    context = models.ForeignKey(Context, models.CASCADE, related_name="+")
    key = models.CharField(max_length=LONGEST_ID)
    title = models.CharField(max_length=200, blank=True)
    # None until a teacher has said which it opens.
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="+")
    line_item_url = models.TextField(blank=True)
    # What the LMS last said. Only a change there overrules what a teacher has set here.
    due_at = models.DateTimeField(null=True)
    maximum = models.FloatField(null=True)
    # The teacher whose launch has asked for the maximum, until it is read.
    asked_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    # Whether the column gets only a pass or a fail. None until a teacher says, since no LMS does.
    pass_fail = models.BooleanField(null=True)

    assignment_id: uuid.UUID | None

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["context", "key"], name="cies_lti_one_activity")
        ]

    def __str__(self) -> str:
        return self.title


class Passback(models.Model):
    """The outbox. It holds no grade: the one that stands is read when it is sent."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # None once the grade has arrived.
    due_at = models.DateTimeField(null=True, db_index=True)
    # Raised by each change, so that a sender sees one that came while it was sending.
    version = models.PositiveIntegerField(default=0)
    leased_until = models.DateTimeField(null=True)
    # The timestamp of the latest try.
    stamped_at = models.DateTimeField(null=True)
    # By the address of each column, `scores.key_of` the score that it has.
    arrived = models.JSONField(default=dict)
    # By the address of each column, the key of the hand-in that it has counted as an attempt.
    counted = models.JSONField(default=dict)
    # By a teacher. A grade whose work was merely deleted stays in the LMS.
    taken_back = models.BooleanField(default=False)
    failures = models.PositiveIntegerField(default=0)
    trouble = models.CharField(max_length=20, choices=Trouble, blank=True)
    # The LMS's own words for the trouble.
    reply = models.CharField(max_length=LONGEST_REPLY, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "student"], name="cies_lti_one_passback")
        ]

    def __str__(self) -> str:
        return f"Passback {self.pk}"
