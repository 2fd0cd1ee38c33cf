"""One recording, its files and the states that it passes through."""

import uuid
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import Signal, receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cies_app.models.assignments import Assignment
from cies_app.storage import PrivateFileField

# With `owners`, the keys of an assignment and a student, inside the transaction of each write.
submissions_changed = Signal()

# A submission is one of these three. A past video has a `PastVideo`, and only trains a model.
HANDED_IN = models.Q(student__isnull=False, practice=False)
PRACTICE_RUN = models.Q(practice=True)
PAST_VIDEO = models.Q(student=None)


class Verdict(models.TextChoices):
    QUALIFIED = "qualified", _("Qualified")
    UNQUALIFIED = "unqualified", _("Unqualified")
    CANNOT_ASSESS = "cannot_assess", _("Cannot assess")


class Hold(models.TextChoices):
    """Why a teacher has taken a hand-in out of the marking. Queues show it as a state."""

    RECORD_AGAIN = "record_again", _("New recording asked for")
    WITHDRAWN = "withdrawn", _("Withdrawn")


class ForbiddenChange(Exception):
    """A change of state that the table does not allow."""


def submission_path(submission: "Submission", name: str) -> str:
    unit = submission.assignment.course.unit
    return f"{unit.slug}/submissions/{submission.pk}/{PurePosixPath(name).name}"


class SubmissionQuerySet(models.QuerySet["Submission"]):
    """Django sends no signal for these writes, and the queue entries must follow them."""

    def update(self, **changes: Any) -> int:
        with transaction.atomic(savepoint=False):
            rows = list(self.values_list("pk", "assignment", "student"))
            # By key, so that no row changes unannounced.
            chosen = self.filter(pk__in=[row[0] for row in rows])
            changed = models.QuerySet.update(chosen, **changes)
            owners = {row[1:] for row in rows}
            if "student" in changes:
                owners |= {(key, changes["student"].pk) for key, _ in owners}
            submissions_changed.send(Submission, owners=owners)
        return changed

    def bulk_create(self, objs: Iterable["Submission"], *args: Any, **options: Any) -> list[Any]:
        with transaction.atomic(savepoint=False):
            created = super().bulk_create(objs, *args, **options)
            submissions_changed.send(Submission, owners={each.owner for each in created})
        return created


class Submission(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        ANALYSING = "analysing", _("Analysing")
        ASSESSED = "assessed", _("To review")
        DECIDED = "decided", _("Ready to release")
        RELEASED = "released", _("Released")
        # The file's fault, and final.
        REFUSED = "refused", _("Refused")
        # The site's fault: a teacher tries again, or grades without a verdict.
        FAILED = "failed", _("Analysis failed")

    CHANGES: Mapping[str, set[str]] = {
        State.WAITING: {State.ANALYSING, State.ASSESSED, State.REFUSED, State.FAILED},
        State.ANALYSING: {State.WAITING, State.ASSESSED, State.REFUSED, State.FAILED},
        State.ASSESSED: {State.DECIDED},
        State.DECIDED: {State.RELEASED},
        # Only a withdrawal or a move takes a release back.
        State.RELEASED: set(),
        State.REFUSED: set(),
        State.FAILED: {State.WAITING, State.DECIDED},
    }

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="submissions")
    # Empty for a past video, so that it is nobody's work, quota, export or erasure.
    student = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"
    )
    attempt = models.PositiveIntegerField(default=1)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    synthetic = models.BooleanField(default=False)
    # Its student's alone: it gets advice, and no teacher, grade or model ever sees it.
    practice = models.BooleanField(default=False)
    refusal = models.TextField(blank=True)

    # What the quick check found, until there is an assessment. Null before it has run.
    early_problems = models.JSONField(null=True, blank=True)
    # By its problems alone, the quick check's and then the analysis's. So a student may know it.
    looks_unusable = models.BooleanField(default=False)

    # By a teacher. It never counts, and its student reaches nothing of it.
    withdrawn = models.BooleanField(default=False)
    # By a teacher, to count in place of the student's other attempts.
    chosen = models.BooleanField(default=False)
    # What a teacher wrote to the student in asking for a new recording.
    request = models.TextField(blank=True)

    # The teacher who uploaded it for the student. The name outlasts their account.
    sent_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    sent_by_name = models.CharField(max_length=400, blank=True)
    # When the last byte arrived.
    handed_in_at = models.DateTimeField(default=timezone.now)
    file_name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)

    original = PrivateFileField(upload_to=submission_path)
    playback = PrivateFileField(upload_to=submission_path, blank=True)
    playback_type = models.CharField(max_length=100, blank=True)
    playback_size = models.PositiveBigIntegerField(null=True, blank=True)
    poster = PrivateFileField(upload_to=submission_path, blank=True)
    slide_pictures = PrivateFileField(upload_to=submission_path, blank=True)
    features = PrivateFileField(upload_to=submission_path, blank=True)
    # `grading.features.provenance.stamp` of what made them. Empty for those of the first release.
    features_version = models.CharField(max_length=20, blank=True)

    # The assessment and the decision that stand. The verdict is copied so that an index holds it.
    assessment = models.ForeignKey(
        "Assessment", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)
    # Copied from the assessment too. Doubt runs from 0, sure, to 1.
    doubt = models.FloatField(default=0)
    look_closely = models.BooleanField(default=False)
    has_problems = models.BooleanField(default=False)
    # Drawn by lot at the first assessment.
    blind = models.BooleanField(default=False)
    marker = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    second_marker = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    decision = models.ForeignKey(
        "Decision", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # It outlasts a withdrawal, so that undoing one releases the grade again.
    released_at = models.DateTimeField(null=True, blank=True)
    released_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    objects = SubmissionQuerySet.as_manager()

    assignment_id: uuid.UUID
    student_id: Any
    assessment_id: int | None
    decision_id: int | None

    class Meta:
        # So that what Django itself writes, as when a marker's account goes, is announced too.
        base_manager_name = "objects"
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "student", "practice", "attempt"], name="cies_attempt_number"
            ),
            models.CheckConstraint(condition=~(PAST_VIDEO & PRACTICE_RUN), name="cies_one_kind"),
        ]
        # Quotas and the usage page add sizes up from this alone.
        indexes = [
            models.Index(fields=["assignment", "student", "size", "original"], name="cies_stored")
        ]

    def __str__(self) -> str:
        return str(self.pk)

    def save(self, **options: Any) -> None:
        with transaction.atomic(savepoint=False):
            super().save(**options)
            submissions_changed.send(Submission, owners={self.owner})

    @property
    def owner(self) -> tuple[uuid.UUID, Any]:
        """What the attempts of one student at one assignment share."""
        return self.assignment_id, self.student_id

    @property
    def is_past_video(self) -> bool:
        return self.student_id is None

    @property
    def is_hand_in(self) -> bool:
        return not (self.practice or self.is_past_video)

    @property
    def queue_state(self) -> "State | Hold":
        if self.withdrawn:
            return Hold.WITHDRAWN
        if self.request and self.state != self.State.RELEASED:
            return Hold.RECORD_AGAIN
        return self.State(self.state)

    @property
    def verdict_hidden(self) -> bool:
        """From teachers too, with all that gives it away: probability, reasons and doubt."""
        return self.blind and self.decision_id is None

    def move_to(self, state: str, **fields: Any) -> None:
        """Set the state and these fields in one write, if the stored state allows it."""
        origins = [state, *(origin for origin, ends in self.CHANGES.items() if state in ends)]
        row = Submission.objects.filter(pk=self.pk, state__in=origins)
        if not row.update(state=state, **fields):
            raise ForbiddenChange(f"Submission {self.pk} cannot become {state}.")
        for name, value in {"state": state, **fields}.items():
            setattr(self, name, value)


QUEUE_STATES = [*Submission.State, *Hold]


@receiver(post_delete, sender=Submission)
def _announce_deletion(instance: Submission, **_: Any) -> None:
    submissions_changed.send(Submission, owners={instance.owner})


def of_work_on(assignment: Assignment) -> models.Exists:
    """For a few rows that name a submission. A join would take SQLite through the whole class."""
    named = Submission.objects.filter(pk=models.OuterRef("submission"), assignment=assignment)
    return models.Exists(named)
