"""What a unit has used of its quotas."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import Count, Max, Sum

from cies_app.adapter import User
from cies_app.conf import setting
from cies_app.models import Assignment, Course, Job, TeachingUnit
from cies_app.services import quotas, units

LONGEST_LIST = 10


@dataclass(frozen=True)
class Usage:
    stored_bytes: int
    # What is left of the quota, once it refuses uploads that the site would otherwise take.
    bytes_left: int | None
    # Those whose own quota has no room for another recording as large as their largest.
    students_without_room: int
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
    sizes = Counter(dict(recordings.values_list("assignment").annotate(Sum("size")).order_by()))
    spoken = quotas.spoken_comments_in(unit).values_list("submission__assignment")
    sizes.update(dict(spoken.annotate(Sum("recording_size")).order_by()))
    courses: Counter[Course] = Counter()
    for assignment in Assignment.objects.filter(course__unit=unit).select_related("course"):
        courses[assignment.course] += sizes.get(assignment.pk, 0)
    by_bytes = _largest(recordings, "size", "student")
    by_time = _largest(analysed, "seconds", "account")
    people = get_user_model()._default_manager.in_bulk([key for key, _ in by_bytes + by_time])
    stored = courses.total() + quotas.promised_bytes(unit)
    left = max(0, unit.storage_gb * quotas.GB - stored) if unit.storage_gb else None
    return Usage(
        stored_bytes=stored,
        bytes_left=left if left is not None and left < setting("MAX_UPLOAD_BYTES") else None,
        students_without_room=_students_without_room(unit),
        minutes=quotas.seconds_in(analysed) / 60,
        analyses_running=by_state.get(Job.State.RUNNING, 0),
        analyses_waiting=by_state.get(Job.State.WAITING, 0),
        courses=[(each.name, size) for each, size in (+courses).most_common(LONGEST_LIST)],
        students_by_bytes=[(people[key], size) for key, size in by_bytes],
        students_by_minutes=[(people[key], seconds / 60) for key, seconds in by_time],
    )


def _students_without_room(unit: TeachingUnit) -> int:
    if not unit.student_storage_gb:
        return 0
    students = quotas.recordings_in(unit).exclude(student=None).values("student")
    needs = students.annotate(needed=Sum("size") + Max("size"))
    return needs.filter(needed__gt=unit.student_storage_gb * quotas.GB).count()


def _largest(rows: Any, amount: str, key: str) -> list[Any]:
    sums = rows.exclude(**{key: None}).values_list(key).annotate(sum=Sum(amount))
    return list(sums.order_by("-sum")[:LONGEST_LIST])
