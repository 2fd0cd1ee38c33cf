"""Asking for what was derived from an original to be made again."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from cies_app.models import Course, Job, Submission
from cies_app.services import jobs
from cies_app.storage import UNREADABLE, private_storage
from grading import versions
from grading.features import provenance

REST_AFTER_A_FAILURE = timedelta(days=1)
# The size on record of a playback copy that is to be made again.
LOST = 0


def is_whole(file: FieldFile, size: int | None = None) -> bool:
    """`size` is what it had when it was stored, where that is known."""
    try:
        with private_storage.open(str(file)) as stored:
            return stored.size > 0 and size in (None, stored.size)
    except UNREADABLE:
        return False


@transaction.atomic
def rebuild_playback(submission: Submission, lost: FieldFile) -> None:
    """The copy and the poster. A job that has failed waits for a teacher or an administrator."""
    # Of a player's several requests at once, the later ones then find the job.
    current = Submission.objects.select_for_update(no_key=True).filter(pk=submission.pk)
    latest = Job.objects.filter(submission=submission, kind=Job.Kind.PLAYBACK).order_by("-pk")
    # A worker may have replaced the file meanwhile.
    if not current.filter(**{lost.field.name: lost.name}).exclude(original="").first():
        return
    if lost == submission.playback:
        current.update(playback_size=LOST)
    if latest.values_list("state", flat=True).first() in (None, Job.State.DONE):
        jobs.enqueue(submission, Job.Kind.PLAYBACK)


def _rebuildable(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    """Those whose features will be read again, and can be made again."""
    just_failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - REST_AFTER_A_FAILURE)
    asked = Job.objects.filter(
        Q(state__in=Job.UNFINISHED) | just_failed, submission=OuterRef("pk"), kind=Job.Kind.REBUILD
    )
    return submissions.filter(~Exists(asked), practice=False).exclude(
        Q(original="") | Q(features="")
    )


def rebuild_features(submissions: QuerySet[Submission]) -> None:
    jobs.enqueue_many(_rebuildable(submissions), Job.Kind.REBUILD)


def outdated() -> QuerySet[Submission]:
    """Those that await a job. For workers alone, since it loads the oral scorer."""
    current = versions.current_parts()
    stamps = [provenance.stamp(current), *([""] if current == provenance.RELEASED_PARTS else [])]
    return _rebuildable(Submission.objects.exclude(features_version__in=stamps))


def is_rebuilding(courses: Collection[Course] | QuerySet[Course]) -> bool:
    """Whether any of their features are still to be made again. For workers alone."""
    asked = Job.objects.filter(kind=Job.Kind.REBUILD, state__in=Job.UNFINISHED, course__in=courses)
    return asked.exists() or outdated().filter(assignment__course__in=courses).exists()
