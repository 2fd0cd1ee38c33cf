"""Who has a submission open, and the audit log's record of who looked at it."""

from datetime import timedelta
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, Q, QuerySet
from django.utils import timezone

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Assignment, Submission, Visit
from cies_app.models.submissions import of_work_on
from cies_app.services import access, audit
from cies_app.services.marking.stale_check import require_marker

# Longer than the minute to which browsers slow the timers of a tab in the background.
OPEN_FOR = timedelta(seconds=90)
# One sitting is one entry, however many byte ranges and reloads it takes.
SITTING = timedelta(minutes=30)

Part = Literal["desk", "file", "video"]
# A browser fetches the file before anyone plays it, so only the page knows of watching.
ACTIONS: dict[Part, str] = {"desk": "viewed_desk", "file": "fetched_video", "video": "viewed_video"}


def keep_open(teacher: User, submission: Submission) -> list[str]:
    """Returns the names of the colleagues who have it open too."""
    require_marker(teacher, submission)
    Visit.objects.bulk_create(
        [Visit(submission=submission, teacher=teacher, open_until=timezone.now() + OPEN_FOR)],
        update_conflicts=True,
        unique_fields=["submission", "teacher"],
        update_fields=["open_until"],
    )
    return _colleagues(teacher, Q(submission=submission)).get(submission.pk, [])


@transaction.atomic
def sit_down(teacher: User, submission: Submission) -> list[str]:
    """As `keep_open`, and the visit is logged in the same commit."""
    colleagues = keep_open(teacher, submission)
    record_view(teacher, submission, "desk")
    return colleagues


def close(teacher: User, submission: Submission) -> None:
    require_marker(teacher, submission)
    Visit.objects.filter(submission=submission, teacher=teacher).update(open_until=None)


def open_by(teacher: User, assignment: Assignment) -> dict[UUID, list[str]]:
    """The names of colleagues, by the submission that they have open."""
    access.require(Role.TEACHER, teacher, assignment.course)
    return _colleagues(teacher, of_work_on(assignment))


def open_elsewhere(teacher: User) -> QuerySet[Visit]:
    """What all other teachers have open now."""
    return Visit.objects.filter(open_until__gt=timezone.now()).exclude(teacher=teacher)


def _colleagues(teacher: User, where: Q | Exists) -> dict[UUID, list[str]]:
    names: dict[UUID, list[str]] = {}
    visits = open_elsewhere(teacher).filter(where).select_related("teacher")
    # In SQL, this order would pass over the index of open visits.
    for visit in sorted(visits, key=lambda each: each.pk):
        names.setdefault(visit.submission_id, []).append(get_adapter().name_of(visit.teacher))
    return names


def record_view(user: User, submission: Submission, part: Part) -> None:
    """A student who looks at their own work is not logged."""
    if submission.serializable_value("student") == user.pk:
        return
    column, now = f"{part}_logged_at", timezone.now()
    visit = Visit.objects.filter(submission=submission, teacher=user)
    logged = Q(**{f"{column}__gte": now - SITTING})
    if not visit.filter(logged).exists():
        with transaction.atomic(savepoint=False):
            new = Visit(submission=submission, teacher=user)
            Visit.objects.bulk_create([new], ignore_conflicts=True)
            # Of requests that arrive together, one finds the old time still there.
            if visit.exclude(logged).update(**{column: now}):
                audit.record(user, ACTIONS[part], submission)
