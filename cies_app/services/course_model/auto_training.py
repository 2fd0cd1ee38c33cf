"""Training starts by itself as labels accumulate.

Whatever changes the labels marks the course's report as stale. Housekeeping asks for one job,
which renews the figures and trains if a try is due. So a release costs one query, however many
come at once.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from cies_app.models import Course, Decision, Job, ModelReport, PastVideo, Submission
from cies_app.services import jobs
from cies_app.services.course_model import on_deletion  # noqa: F401 (it listens too)
from cies_app.services.recordings.rebuilding import is_rebuilding
from cies_app.signals import assessed, grade_released, housekeeping

State = Submission.State

# Each try makes the next one harder to win, so none is spent on half of an import.
LONGEST_WAIT_FOR_AN_IMPORT = timedelta(hours=6)
# A report that cannot be renewed stays stale, and would fill the list of failed jobs.
REST_AFTER_A_FAILURE = timedelta(minutes=30)


def mark_stale(courses: Iterable[Course]) -> None:
    # Written even if it is stale already, so that a worker waits for the caller's commit.
    ModelReport.objects.bulk_create(
        [ModelReport(course=course, stale=True) for course in courses],
        update_conflicts=True,
        update_fields=["stale"],
        unique_fields=["course"],
    )


@receiver(grade_released)
def _note_a_grade(submission: Submission, decision: Decision, **_: Any) -> None:
    if decision.how != Decision.How.BULK:
        mark_stale([submission.assignment.course])


@receiver(assessed)
def _note_a_past_video(submission: Submission, **_: Any) -> None:
    if submission.is_past_video:
        mark_stale([submission.assignment.course])


@receiver(housekeeping)
def start_where_stale(**_: Any) -> None:
    stale = Course.objects.filter(model_report__stale=True).select_related("shares_with")
    just_failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - REST_AFTER_A_FAILURE)
    under_way = Job.objects.filter(Q(state__in=Job.UNFINISHED) | just_failed, kind=Job.Kind.TRAIN)
    for home in {course.model_home for course in stale}:
        if under_way.filter(course=home).exists() or _is_importing(home):
            continue
        # On outdated features it would learn nothing of the parts that have changed.
        if not is_rebuilding(home.pool()):
            jobs.enqueue_for_course(home, Job.Kind.TRAIN)


def _is_importing(home: Course) -> bool:
    return PastVideo.objects.filter(
        submission__assignment__course__in=home.pool(),
        submission__state__in=[State.WAITING, State.ANALYSING],
        graded_at__gt=timezone.now() - LONGEST_WAIT_FOR_AN_IMPORT,
    ).exists()
