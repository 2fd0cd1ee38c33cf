"""What follows when work, or a student, is deleted."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from cies_app.adapter import User
from cies_app.models import Submission, TeachingUnit
from cies_app.models.learning import ModelReport
from cies_app.services import removal
from cies_app.services.learning.sheets import names_of
from cies_app.signals import student_erased


@receiver(post_delete, sender=Submission)
def _count_again(instance: Submission, **_: Any) -> None:
    if instance.practice or instance.state == Submission.State.RELEASED:
        # No row is made here, since the course itself may be on its way out.
        ModelReport.objects.filter(course__assignments=instance.assignment_id).update(stale=True)


@receiver(student_erased)
def _erase_their_past_videos(unit: TeachingUnit, student: User, **_: Any) -> None:
    theirs = Submission.objects.filter(
        assignment__course__unit=unit, past_video__student_name__in=names_of(student)
    )
    removal.delete(removal.locked(theirs))
