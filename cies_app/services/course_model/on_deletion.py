"""What follows when work, or a student, is deleted."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from cies_app.adapter import User
from cies_app.models import Import, ModelReport, Submission, TeachingUnit
from cies_app.services.administration.student_data import past_videos_in
from cies_app.services.recordings import removal
from cies_app.services.shared.sheets import names_of
from cies_app.signals import student_erased


@receiver(post_delete, sender=Submission)
def _count_again(instance: Submission, **_: Any) -> None:
    if instance.is_past_video or instance.state == Submission.State.RELEASED:
        # No row is made here, since the course itself may be on its way out.
        ModelReport.objects.filter(course__assignments=instance.assignment_id).update(stale=True)


@receiver(student_erased)
def _erase_their_past_videos(unit: TeachingUnit, student: User, **_: Any) -> None:
    names = names_of(student)
    removal.delete(removal.locked(past_videos_in(unit, names)))
    for batch in Import.objects.filter(assignment__course__unit=unit, past=True):
        if any(grade["student_name"] in names for grade in batch.grades):
            batch.delete()
