"""Deriving the stored queue rows and tallies afresh: on request, and after an upgrade."""

from typing import Any
from uuid import UUID

from django.apps import AppConfig
from django.db import DEFAULT_DB_ALIAS, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from cies_app.models import Assignment, QueueEntry, Submission, Tally
from cies_app.models.submissions import HANDED_IN
from cies_app.services.queue_entries.attempt_rules import refresh
from cies_app.services.queue_entries.entries import VERSION


def rebuild(assignments: QuerySet[Assignment]) -> int:
    """One assignment at a time, so the site can run meanwhile. Returns how many there were."""
    keys = list(assignments.values_list("pk", flat=True))
    for key in keys:
        _rebuild_one(key)
    return len(keys)


@transaction.atomic
def _rebuild_one(key: UUID) -> None:
    # Each writer of a tally holds the assignment or one of its rows.
    list(Assignment.objects.select_for_update(no_key=True).filter(pk=key).values("pk"))
    rows = QueueEntry.objects.filter(assignment=key)
    rows.update(tallied=[])
    Tally.objects.filter(assignment=key).delete()
    hand_ins = Submission.objects.filter(HANDED_IN, assignment=key)
    refresh(
        {*rows.values_list("assignment", "person"), *hand_ins.values_list("assignment", "student")}
    )


@receiver(post_migrate)
def _rebuild_outdated(sender: AppConfig, using: str, plan: Any = None, **_: Any) -> None:
    """Not in a migration, since the rules need today's models. `flush` sends this with no plan."""
    if sender.name != "cies_app" or using != DEFAULT_DB_ALIAS or plan is None:
        return
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        outdated = QueueEntry.objects.filter(assignment=OuterRef("pk")).exclude(version=VERSION)
        rebuild(Assignment.objects.filter(Exists(outdated)))
