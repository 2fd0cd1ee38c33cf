"""Work is deleted when its unit's retention period ends."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from cies_app.models import Appeal, AuditEntry, Job, Submission, TeachingUnit
from cies_app.models.submissions import HANDED_IN, PAST_VIDEO, PRACTICE_RUN
from cies_app.services import audit, practice
from cies_app.services.points.kept_ticks import keep_ticks_on
from cies_app.services.recordings import removal
from cies_app.signals import housekeeping

BETWEEN_SWEEPS = timedelta(hours=1)
# In one transaction, so that a first sweep of years of work holds up no page.
BATCH = 50
# Other housekeeping, such as email, waits meanwhile.
LONGEST_ROUND = timedelta(seconds=10)


def _delete_work(held: list[Submission]) -> None:
    keep_ticks_on(held)
    removal.delete(held)


# For each period of work, what the audit log says and what deletes.
ENDINGS = {
    "practice_days": ("deleted_expired_work", practice.delete_runs),
    "recording_days": ("deleted_expired_recording", removal.delete_recordings),
    "work_days": ("deleted_expired_work", _delete_work),
}


def _graded_before(unit: TeachingUnit, cutoff: datetime) -> QuerySet[Submission]:
    """A student's attempts at an assignment go together, so that no other comes to count."""
    hand_ins = Submission.objects.filter(HANDED_IN)
    same = {"assignment": OuterRef("assignment"), "student": OuterRef("student")}
    attempts = hand_ins.filter(**same)
    appeals = Appeal.objects.filter(**{f"submission__{name}": key for name, key in same.items()})
    return hand_ins.filter(
        Exists(attempts.filter(Q(state=Submission.State.RELEASED) | Q(withdrawn=True))),
        ~Exists(attempts.filter(Q(handed_in_at__gte=cutoff) | Q(released_at__gte=cutoff))),
        ~Exists(attempts.filter(queue_entry__counts=True).exclude(state=Submission.State.RELEASED)),
        ~Exists(appeals.filter(Q(answered_at=None) | Q(answered_at__gte=cutoff))),
        assignment__course__unit=unit,
    )


def expired(unit: TeachingUnit) -> Iterator[tuple[str, QuerySet[Any]]]:
    """For each period that is set, its name and what is past it."""
    now = timezone.now()
    own = Submission.objects.filter(assignment__course__unit=unit)
    unfinished = Job.objects.filter(submission=OuterRef("pk"), state__in=Job.UNFINISHED)
    for period in TeachingUnit.PERIODS:
        if not (days := getattr(unit, period)):
            continue
        cutoff = now - timedelta(days=days)
        if period == "practice_days":
            yield period, own.filter(PRACTICE_RUN, handed_in_at__lt=cutoff)
        elif period == "audit_days":
            yield period, AuditEntry.objects.filter(unit=unit, created_at__lt=cutoff)
        else:
            past = own.filter(PAST_VIDEO, handed_in_at__lt=cutoff)
            work = _graded_before(unit, cutoff) | past
            if period == "recording_days":
                # An analysis can wait a month for its quota, and needs the recording then.
                work = work.exclude(original="").filter(~Exists(unfinished))
            yield period, work


@receiver(housekeeping)
def sweep(**_: Any) -> None:
    now = timezone.now()
    due = TeachingUnit.objects.filter(swept_at__lt=now - BETWEEN_SWEEPS)
    for unit in due.exclude(**dict.fromkeys(TeachingUnit.PERIODS)).order_by("swept_at"):
        # Of several workers, one wins the unit.
        won = due.filter(pk=unit.pk).update(swept_at=now)
        if won and not apply(unit, until=now + LONGEST_ROUND):
            # Due again at once, behind the units that have waited longer.
            TeachingUnit.objects.filter(pk=unit.pk).update(swept_at=now - BETWEEN_SWEEPS)
            return


def apply(unit: TeachingUnit, until: datetime | None = None) -> bool:
    """False if it stopped at `until`, after one batch at least."""
    for period, rows in expired(unit):
        if rows.model is AuditEntry:
            rows.delete()
            continue
        action, delete = ENDINGS[period]
        # Released ones last: while one is left, an interrupted sweep finds the rest again.
        keys = sorted(rows.values_list("pk", "released_at"), key=lambda row: row[1] is not None)
        for start in range(0, len(keys), BATCH):
            with transaction.atomic():
                batch = rows.filter(pk__in=[key for key, _ in keys[start : start + BATCH]])
                held = removal.locked(batch)
                audit.record_each(None, action, held)
                delete(held)
            if until and timezone.now() > until:
                return False
    return True
