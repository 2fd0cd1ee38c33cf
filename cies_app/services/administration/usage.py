"""What a unit has used of its quotas."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import Count, Sum

from cies_app.adapter import User
from cies_app.models import Assignment, Course, Job, TeachingUnit
from cies_app.services.administration import quotas, units

LONGEST_LIST = 10


@dataclass(frozen=True)
class Usage:
    stored_bytes: int
    minutes: float
    analyses_running: int
    analyses_waiting: int
    # Largest first: a course's name and bytes, a student and bytes, a student and minutes.
    courses: list[tuple[str, int]]
    students_by_bytes: list[tuple[User, int]]
    students_by_minutes: list[tuple[User, float]]


def usage_of(administrator: User, unit: TeachingUnit) -> Usage:
    units.require_administrator(administrator, unit)
    recordings, analysed = quotas.recordings_in(unit), quotas.analysed_this_month(unit)
    jobs = Job.objects.filter(course__unit=unit, kind=Job.Kind.ANALYSE, state__in=Job.UNFINISHED)
    by_state = dict(jobs.values_list("state").annotate(Count("pk")))
    sizes = dict(recordings.values_list("assignment").annotate(Sum("size")).order_by())
    courses: Counter[Course] = Counter()
    for assignment in Assignment.objects.filter(course__unit=unit).select_related("course"):
        courses[assignment.course] += sizes.get(assignment.pk, 0)
    by_bytes = _largest(recordings, "size", "student")
    by_time = _largest(analysed, "seconds", "account")
    people = get_user_model()._default_manager.in_bulk([key for key, _ in by_bytes + by_time])
    return Usage(
        stored_bytes=courses.total() + quotas.promised_bytes(unit),
        minutes=quotas.seconds_in(analysed) / 60,
        analyses_running=by_state.get(Job.State.RUNNING, 0),
        analyses_waiting=by_state.get(Job.State.WAITING, 0),
        courses=[(each.name, size) for each, size in (+courses).most_common(LONGEST_LIST)],
        students_by_bytes=[(people[key], size) for key, size in by_bytes],
        students_by_minutes=[(people[key], seconds / 60) for key, seconds in by_time],
    )


def _largest(rows: Any, amount: str, key: str) -> list[Any]:
    sums = rows.exclude(**{key: None}).values_list(key).annotate(sum=Sum(amount))
    return list(sums.order_by("-sum")[:LONGEST_LIST])
