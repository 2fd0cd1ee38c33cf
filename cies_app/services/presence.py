"""Who has a submission open, and the audit log's record of who looked at it."""

from datetime import timedelta
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Assignment, Submission
from cies_app.models.marking import Visit
from cies_app.services import access, audit
from cies_app.services.seen import require_marker

# Longer than the minute to which browsers slow the timers of a tab in the background.
OPEN_FOR = timedelta(seconds=90)
# One sitting is one entry, however many byte ranges and reloads it takes.
SITTING = timedelta(minutes=30)


def keep_open(teacher: User, submission: Submission) -> list[str]:
    """Returns the names of the colleagues who have it open too."""
    require_marker(teacher, submission)
    Visit.objects.update_or_create(
        {"open_until": timezone.now() + OPEN_FOR}, submission=submission, teacher=teacher
    )
    return _colleagues(teacher, Visit.objects.filter(submission=submission)).get(submission.pk, [])


def close(teacher: User, submission: Submission) -> None:
    require_marker(teacher, submission)
    Visit.objects.filter(submission=submission, teacher=teacher).update(open_until=None)


def open_by(teacher: User, assignment: Assignment) -> dict[UUID, list[str]]:
    """The names of colleagues, by the submission that they have open."""
    access.require(Role.TEACHER, teacher, assignment.course)
    visits = Visit.objects.filter(submission__assignment=assignment)
    return _colleagues(teacher, visits)


def _colleagues(teacher: User, visits: QuerySet[Visit]) -> dict[UUID, list[str]]:
    names: dict[UUID, list[str]] = {}
    current = visits.filter(open_until__gt=timezone.now()).exclude(teacher=teacher)
    for visit in current.select_related("teacher").order_by("pk"):
        names.setdefault(visit.submission_id, []).append(get_adapter().name_of(visit.teacher))
    return names


def record_view(user: User, submission: Submission, part: Literal["desk", "video"]) -> None:
    """A student who looks at their own work is not logged."""
    if submission.serializable_value("student") == user.pk:
        return
    column, now = f"{part}_logged_at", timezone.now()
    visit, _ = Visit.objects.get_or_create(submission=submission, teacher=user)
    logged_at = getattr(visit, column)
    if logged_at is None or logged_at < now - SITTING:
        with transaction.atomic():
            # Of requests that arrive together, one finds the old time still there.
            if Visit.objects.filter(pk=visit.pk, **{column: logged_at}).update(**{column: now}):
                audit.record(user, f"viewed_{part}", submission)
