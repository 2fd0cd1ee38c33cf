"""Bringing a class's unticked hand-ins up to date with the ticks on one point."""

from collections.abc import Iterator
from dataclasses import replace
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from cies_app.models import Assignment, Course, PointFinding, Submission, Tick
from cies_app.services import jobs, scoring
from cies_app.services.points import lessons
from grading.assessment import PointResult
from grading.judging.content import result_of

UNRELEASED = (Submission.State.ASSESSED, Submission.State.DECIDED)
ROWS_AT_ONCE = 200


def relearn_ticked_points(submission: Submission) -> None:
    """For when its ticks stop teaching, or start again."""
    for key in sorted(
        set(Tick.objects.filter(submission=submission).values_list("key", flat=True))
    ):
        jobs.enqueue_for_point(submission.assignment.course, key)


def relearn(course: Course, key: str) -> Iterator[UUID]:
    """Yields each hand-in that it has changed. Each is a transaction, so no page waits long."""
    for assignment in Assignment.objects.filter(course=course):
        if not (open_keys := list(_open_rows(assignment, key).values_list("pk", flat=True))):
            continue
        lesson = lessons.lesson_on(lessons.lineage_of(assignment), key)
        for start in range(0, len(open_keys), ROWS_AT_ONCE):
            for row in PointFinding.objects.filter(pk__in=open_keys[start : start + ROWS_AT_ONCE]):
                taught = replace(result_of(lesson.applied_to(row.finding)), key=key)
                # A probability alone moves with each tick, and nobody acts on it.
                is_news = replace(taught, probability=row.probability) != row.result
                if is_news and _change(assignment, row, taught):
                    yield row.submission_id


def _open_rows(assignment: Assignment, key: str) -> QuerySet[PointFinding]:
    ticked = Tick.objects.filter(submission=OuterRef("submission"), key=key)
    return PointFinding.objects.filter(
        ~Exists(ticked),
        assignment=assignment,
        key=key,
        submission__state__in=UNRELEASED,
        submission__practice=False,
    )


@transaction.atomic
def _change(assignment: Assignment, row: PointFinding, taught: PointResult) -> bool:
    current = Submission.objects.select_for_update(no_key=True).filter(pk=row.submission_id).first()
    # Meanwhile it may have been ticked, released, scored again or deleted.
    if current is None or not _open_rows(assignment, row.key).filter(pk=row.pk).exists():
        return False
    return scoring.reassess(current, taught)
