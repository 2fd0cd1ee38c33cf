"""What follows when work, or a student, is deleted."""

from typing import Any

from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver

from cies_app.adapter import User
from cies_app.models import Import, ModelReport, Submission, TeachingUnit
from cies_app.services.learning.sheets import names_of
from cies_app.services.recordings import removal
from cies_app.signals import student_erased


@receiver(post_delete, sender=Submission)
def _count_again(instance: Submission, **_: Any) -> None:
    if instance.is_past_video or instance.state == Submission.State.RELEASED:
        # No row is made here, since the course itself may be on its way out.
        ModelReport.objects.filter(course__assignments=instance.assignment_id).update(stale=True)


@receiver(student_erased)
def _erase_their_past_videos(unit: TeachingUnit, student: User, **_: Any) -> None:
    names, in_unit = names_of(student), Q(assignment__course__unit=unit)
    theirs = Submission.objects.filter(in_unit, past_video__student_name__in=names)
    removal.delete(removal.locked(theirs))
    for batch in Import.objects.filter(in_unit, past=True):
        if any(grade["student_name"] in names for grade in batch.grades):
            batch.delete()
