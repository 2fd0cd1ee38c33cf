"""What queues list and count, derived from the hand-ins by `services/queue_entries` alone."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models

# In place of a verdict that is hidden until a teacher has decided.
BLIND = "blind"
SORTED_BY = ("name", "code", "verdict", "doubt", "has_problems", "late", "marker", "state")


def _person(**options: Any) -> Any:
    return models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.DO_NOTHING,
        db_constraint=False,
        related_name="+",
        **options,
    )


class QueueEntry(models.Model):
    """One hand-in as a marker may know it: of blind work it holds nothing to give away."""

    class Rank(models.IntegerChoices):
        LOOK_CLOSELY = 0
        TO_REVIEW = 1
        OTHER = 2

    # No deletion cascades to here, since a row must leave the tallies as it goes.
    submission = models.OneToOneField(
        "Submission", models.DO_NOTHING, primary_key=True, related_name="queue_entry"
    )
    assignment = models.ForeignKey(
        "Assignment", models.DO_NOTHING, related_name="+", db_index=False
    )
    # Its student. A field named `student` would be erased directly, past the tallies.
    person = _person(db_index=False)
    # The student's name, and the code that stands for it, without case or accents.
    name = models.CharField(max_length=400)
    code = models.CharField(max_length=40)
    handed_in_at = models.DateTimeField()
    counts = models.BooleanField()
    # The key of the student's released grade at the assignment, on the one hand-in that has it.
    grade_key = models.BigIntegerField(null=True, blank=True)
    late = models.BooleanField()
    rank = models.PositiveSmallIntegerField(choices=Rank)
    state = models.CharField(max_length=20)
    verdict = models.CharField(max_length=20, blank=True)
    doubt = models.FloatField()
    look_closely = models.BooleanField()
    has_problems = models.BooleanField()
    marker = _person(null=True, blank=True, db_index=False)
    second_marker = _person(null=True, blank=True, db_index=False)
    # The topic and key of each tally that it is counted in.
    tallied = models.JSONField(default=list)
    # Of the rules by which it was derived.
    version = models.PositiveSmallIntegerField(default=0)

    submission_id: uuid.UUID
    assignment_id: uuid.UUID
    person_id: Any
    marker_id: Any
    second_marker_id: Any

    class Meta:
        indexes = [
            models.Index(fields=["person", "assignment"], name="cies_standing_owner"),
            models.Index(fields=["assignment", "person", "state"], name="cies_handed_in"),
            # Counts a search's matches by kind, with no sorting.
            models.Index(
                fields=[
                    *("assignment", "counts", "state", "verdict", "late", "look_closely"),
                    *("has_problems", "name", "code"),
                ],
                name="cies_by_kind",
            ),
            # The usual order holds what the filters ask, so that they read no row to pass over it.
            models.Index(
                fields=[
                    *("assignment", "rank", "handed_in_at", "submission", "counts", "state"),
                    *("verdict", "late", "look_closely", "has_problems", "marker", "second_marker"),
                ],
                name="cies_by_rank",
            ),
            models.Index(
                fields=["assignment", "handed_in_at", "submission", "counts"], name="cies_by_time"
            ),
            *(
                models.Index(
                    fields=["assignment", column, "handed_in_at", "submission", "counts"],
                    name=f"cies_by_{column}",
                )
                for column in SORTED_BY
            ),
        ]

    def __str__(self) -> str:
        return f"Queue entry of {self.pk}"


class Tally(models.Model):
    """How many hand-ins share a key. Rows with the same key add up, so no writer waits."""

    assignment = models.ForeignKey("Assignment", models.CASCADE, related_name="+", db_index=False)
    topic = models.CharField(max_length=300)
    key = models.TextField()
    size = models.IntegerField()

    class Meta:
        indexes = [models.Index(fields=["assignment", "topic"], name="cies_tally_topic")]

    def __str__(self) -> str:
        return f"{self.topic} {self.key}: {self.size}"
