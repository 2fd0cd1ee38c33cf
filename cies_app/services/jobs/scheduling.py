"""The one order in which waiting jobs start, and a job's place in it.

Within each priority units take turns, within a unit its courses, and within a course its students.
"""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

from django.db import transaction
from django.db.models import Case, Count, Max, OuterRef, Q, QuerySet, Subquery, Sum, Value, When
from django.db.models.functions import Coalesce, Least
from django.utils import timezone

from cies_app.models import Job, Submission, Turn

NEW_ANALYSIS = Q(kind=Job.Kind.ANALYSE)
# The lowest goes first.
PRIORITY = Case(
    When(kind=Job.Kind.REBUILD, then=3),
    When(submission__synthetic=True, then=1),
    # Its analysis holds a share of the quotas until it ends.
    When(parent__isnull=False, then=0),
    # A superseded attempt, and then a past video.
    When(submission__queue_entry__counts=False, then=2),
    When(submission__isnull=False, submission__student=None, then=1),
    default=0,
)
NEVER = datetime(1970, 1, 1, tzinfo=UTC)


def waiting(queue: str) -> QuerySet[Job]:
    kinds = [kind for kind, its_queue in Job.QUEUE_OF.items() if its_queue == queue]
    return Job.objects.filter(state=Job.State.WAITING, kind__in=kinds)


def ready(queue: str) -> QuerySet[Job]:
    """Only a job that met a fault waits for a time, so no wrong clock holds up the others."""
    return waiting(queue).filter(Q(error="") | Q(not_before__lte=timezone.now()))


def in_order(jobs: QuerySet[Job], queue: str) -> QuerySet[Job]:
    # A course finishes what it has begun, and scores again, before it begins another analysis.
    is_new = Case(When(NEW_ANALYSIS, then=1), default=0)
    unit, course = _last_turn(queue, unit="course__unit"), _last_turn(queue, course="course")
    turns = (unit, "course__unit_id", course, "course_id")
    return jobs.order_by(PRIORITY, *turns, is_new, "not_before", "pk")


def _last_turn(queue: str, **whose: str) -> Coalesce:
    turns = Turn.objects.filter(queue=queue, **{key: OuterRef(whose[key]) for key in whose})
    return Coalesce(Subquery(turns.order_by("-taken_at").values("taken_at")[:1]), Value(NEVER))


def take_turn(job: Job) -> None:
    """Sends its unit and its course to the back of their lines."""
    queue, now = Job.QUEUE_OF[job.kind].value, timezone.now()
    Turn.objects.bulk_create(
        [Turn(unit_id=job.course.unit_id, course=job.course, queue=queue, taken_at=now)],
        update_conflicts=True,
        update_fields=["taken_at"],
        unique_fields=["course", "queue"],
    )


def send_student_to_the_back(started: Job) -> None:
    """Their other jobs of that kind wait as if they had only just come."""
    student = started.submission and started.submission.student_id
    if not student or started.parent_id:
        return
    work = _work_of(student, started)
    own = Job.objects.filter(
        submission__in=work, kind=started.kind, state=Job.State.WAITING, error=""
    )
    # Asked first, since even an update of no row takes SQLite's one write lock.
    if own.exists():
        with transaction.atomic():
            unlocked = own.select_for_update(no_key=True, skip_locked=True).values("pk")
            Job.objects.filter(pk__in=unlocked).update(not_before=timezone.now())


def _work_of(student: Any, job: Job) -> QuerySet[Submission]:
    return Submission.objects.filter(assignment__course=job.course_id, student=student)


def place_of(job: Job) -> int | None:
    """From 1, among the jobs of its kind, if no more come. None unless it awaits its turn.

    It is counted rather than played through, so a line of any length takes a few queries.
    """
    queue = Job.QUEUE_OF[job.kind].value
    line = ready(queue).filter(kind=job.kind).annotate(priority=PRIORITY)
    found = line.filter(pk=job.pk).values_list("priority", "submission__student", "course__unit")
    if not (row := found.first()):
        return None
    priority, student, unit = row
    urgent = line.filter(priority__lt=priority).count() if priority else 0
    peers = line.filter(priority=priority)
    courses, units = Counter[Any](), Counter[Any]()
    elsewhere = peers.exclude(course=job.course_id).values_list("course__unit", "course")
    for its_unit, course, count in elsewhere.annotate(Count("pk")):
        units[its_unit] += count
        courses[course] = count if its_unit == unit else 0
    turns = Turn.objects.filter(queue=queue).order_by("taken_at")
    ahead = _ahead_in_course(job, student, peers.filter(course=job.course_id))
    for key, counts, own in (("course", courses, job.course_id), ("unit", units, unit)):
        ahead = _ahead_in_turns(ahead, own, counts, dict(turns.values_list(key, "taken_at")))
    return urgent + ahead + 1


def _ahead_in_turns(rounds: int, own: Any, counts: Counter[Any], turns: dict[Any, datetime]) -> int:
    """Each rival starts one job in each round, and one more if its turn comes first."""
    rank = {key: (turns.get(key, NEVER), key) for key in {own, *counts}}
    rivals = (key for key in counts if key != own)
    return rounds + sum(min(counts[key], rounds + (rank[key] < rank[own])) for key in rivals)


def _ahead_in_course(job: Job, student: Any, line: QuerySet[Job]) -> int:
    """The same sum over students, who are too many to fetch."""
    work = _work_of(student, job)
    own = list(line.filter(submission__in=work).values_list("not_before", "pk"))
    since, key = min([*own, (job.not_before, job.pk)])
    rounds = sum(each < (job.not_before, job.pk) for each in own)
    earlier = Q(not_before__lt=since) | Q(not_before=since, pk__lt=key)
    rivals = line.exclude(submission__student=student).values("submission__student")
    if not rounds:
        # The usual case, which reads only the jobs that came earlier.
        return rivals.filter(earlier, not_before__lte=since).distinct().count()
    shares = rivals.annotate(
        share=Least(Count("pk"), Max(Case(When(earlier, then=rounds + 1), default=rounds)))
    )
    return rounds + shares.aggregate(sum=Sum("share", default=0))["sum"]
