"""Keeping last term's videos as labels, and deleting them again."""

from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.i18n.engine_messages import translated
from cies_app.models import Assignment, Import, Job, PastVideo, Submission
from cies_app.models.submissions import submission_path
from cies_app.services import access, audit, hand_in, jobs, quotas
from cies_app.services.course_model.auto_training import mark_stale
from cies_app.services.past_videos.past_sheet import PastGrade
from cies_app.services.recordings import removal
from cies_app.services.recordings.disk import full_disk_explained
from cies_app.services.shared.text import folded
from cies_app.storage import private_storage
from grading.errors import RefusedRecording
from grading.media.screening import screen


def past_videos_of(teacher: User, assignment: Assignment) -> QuerySet[PastVideo]:
    """Whichever of the course's teachers imported them."""
    access.require(Role.TEACHER, teacher, assignment.course)
    # Having no student, they are found by the index without passing over the hand-ins.
    videos = PastVideo.objects.filter(submission__assignment=assignment, submission__student=None)
    videos = videos.annotate(misses_the_task=F("submission__assessment__misses_the_task"))
    return videos.select_related("submission").order_by("student_name", "pk")


@full_disk_explained()
def keep(
    teacher: User, assignment: Assignment, recording: "File[Any]", sha256: str, grade: PastGrade
) -> tuple[Submission, bool]:
    """Also says whether it is new. A video that is there already takes the new grade."""
    if same := past_videos_of(teacher, assignment).filter(submission__sha256=sha256).first():
        if grade.student_name != same.student_name:
            raise ValidationError(
                _("The same video is there already as that of %(student)s.")
                % {"student": same.student_name}
            )
        grade_again(same, grade)
        return same.submission, False
    try:
        screen(Path(recording.file.name), hand_in.recording_limits())  # type: ignore[union-attr]
    except RefusedRecording as refusal:
        raise ValidationError(translated(refusal.cause)) from refusal
    submission = Submission(
        assignment=assignment,
        sent_by=teacher,
        sent_by_name=get_adapter().name_of(teacher),
        file_name=hand_in.plain_name(str(recording.name)),
        size=recording.size,
        sha256=sha256,
    )
    # Outside the transaction, which would hold the database for the length of the copy.
    name = private_storage.save(submission_path(submission, "original"), recording)
    submission.original = name
    try:
        _register(submission, grade)
    except Exception:
        private_storage.delete(name)
        raise
    return submission, True


@transaction.atomic
def delete_past_videos(teacher: User, assignment: Assignment, student_name: str | None) -> int:
    """One student's, or with None all. They train nothing from then on."""
    videos = past_videos_of(teacher, assignment)
    if student_name is not None:
        videos = videos.filter(student_name=folded(student_name.replace("\0", "")))
    if count := videos.count():
        removal.delete(removal.locked(Submission.objects.filter(past_video__in=videos)))
        audit.record(teacher, "deleted_past_videos", assignment)
    return count


def has_grade(video: PastVideo, grade: PastGrade) -> bool:
    return all(getattr(video, name) == value for name, value in _fields(grade).items())


def grade_again(video: PastVideo, grade: PastGrade) -> None:
    if not has_grade(video, grade):
        PastVideo.objects.filter(pk=video.pk).update(**_fields(grade), graded_at=timezone.now())
        mark_stale([video.submission.assignment.course])


def _fields(grade: PastGrade) -> dict[str, Any]:
    return {
        "student_name": grade.student_name,
        "qualified": grade.qualified,
        "levels": {key: list(given) for key, given in grade.levels.items()},
        "level_name": grade.level_name,
    }


@transaction.atomic
def _register(submission: Submission, grade: PastGrade) -> None:
    assignment = Assignment.objects.select_for_update(no_key=True).get(pk=submission.assignment_id)
    # Erasing a student takes that lock too, and deletes an import that names them.
    get_object_or_404(Import, assignment=assignment, teacher=submission.sent_by, past=True)
    quotas.require_room(assignment, None, submission.size)
    submission.save(force_insert=True)
    PastVideo.objects.create(submission=submission, **_fields(grade))
    jobs.enqueue(submission, Job.Kind.ANALYSE)
