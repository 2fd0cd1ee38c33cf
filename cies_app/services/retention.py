"""Work is deleted when its unit's retention period ends."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from cies_app.models import AuditEntry, Submission, TeachingUnit
from cies_app.models.appeals import Appeal
from cies_app.services import audit
from cies_app.signals import housekeeping

BETWEEN_SWEEPS = timedelta(hours=1)
# In one transaction, so that a first sweep of years of work holds up no page.
BATCH = 50
RECORDING_FILES = ("original", "playback", "poster")


def _graded_before(unit: TeachingUnit, cutoff: datetime) -> QuerySet[Submission]:
    """A student's attempts at an assignment go together, so that no other comes to count."""
    hand_ins = Submission.objects.filter(practice=False)
    same = {"assignment": OuterRef("assignment"), "student": OuterRef("student")}
    attempts = hand_ins.filter(**same)
    appeals = Appeal.objects.filter(**{f"submission__{name}": key for name, key in same.items()})
    return hand_ins.filter(
        Exists(attempts.filter(state=Submission.State.RELEASED)),
        ~Exists(attempts.filter(Q(handed_in_at__gte=cutoff) | Q(released_at__gte=cutoff))),
        ~Exists(attempts.filter(standing__counts=True).exclude(state=Submission.State.RELEASED)),
        ~Exists(appeals.filter(Q(answered_at=None) | Q(answered_at__gte=cutoff))),
        assignment__course__unit=unit,
    )


def expired(unit: TeachingUnit) -> Iterator[tuple[str, QuerySet[Any]]]:
    """For each period that is set, its name and what is past it."""
    now = timezone.now()
    own = Submission.objects.filter(assignment__course__unit=unit)
    for period in TeachingUnit.PERIODS:
        if not (days := getattr(unit, period)):
            continue
        cutoff = now - timedelta(days=days)
        if period == "practice_days":
            yield period, own.filter(practice=True, past_video=None, handed_in_at__lt=cutoff)
        elif period == "audit_days":
            yield period, AuditEntry.objects.filter(unit=unit, created_at__lt=cutoff)
        else:
            past = own.filter(past_video__isnull=False, handed_in_at__lt=cutoff)
            work = _graded_before(unit, cutoff) | past
            yield period, work.exclude(original="") if period == "recording_days" else work


@receiver(housekeeping)
def sweep(**_: Any) -> None:
    now = timezone.now()
    due = TeachingUnit.objects.filter(swept_at__lt=now - BETWEEN_SWEEPS)
    for unit in due.exclude(**dict.fromkeys(TeachingUnit.PERIODS)):
        # Of several workers, one wins the unit.
        if due.filter(pk=unit.pk).update(swept_at=now):
            apply(unit)


def apply(unit: TeachingUnit) -> None:
    for period, rows in expired(unit):
        if rows.model is AuditEntry:
            rows.delete()
            continue
        # Released ones last: while one is left, an interrupted sweep finds the rest again.
        keys = sorted(rows.values_list("pk", "released_at"), key=lambda row: row[1] is not None)
        for start in range(0, len(keys), BATCH):
            batch = rows.filter(pk__in=[key for key, _ in keys[start : start + BATCH]])
            _delete(batch, recordings_alone=period == "recording_days")


@transaction.atomic
def _delete(batch: QuerySet[Submission], *, recordings_alone: bool) -> None:
    submissions = list(batch.select_related("assignment__course"))
    rows = Submission.objects.filter(pk__in=[each.pk for each in submissions])
    if recordings_alone:
        audit.record_each(None, "deleted_expired_recording", submissions)
        rows.update(**dict.fromkeys(RECORDING_FILES, ""))
        for file in (getattr(each, name) for each in submissions for name in RECORDING_FILES):
            transaction.on_commit(partial(file.delete, save=False))
    else:
        audit.record_each(None, "deleted_expired_work", submissions)
        rows.delete()
