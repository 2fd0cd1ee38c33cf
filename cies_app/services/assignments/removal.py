"""Taking an assignment away from the class: hidden for a while, or deleted while it is empty."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, StagedFile, Submission, Upload
from cies_app.services import access, audit


@transaction.atomic
def set_hidden(teacher: User, assignment: Assignment, hidden: bool) -> None:
    access.require(Role.TEACHER, teacher, assignment.course)
    if Assignment.objects.filter(pk=assignment.pk, hidden=not hidden).update(hidden=hidden):
        audit.record(teacher, "hid_assignment" if hidden else "showed_assignment", assignment)
    assignment.hidden = hidden


def obstacle_to_deleting(teacher: User, assignment: Assignment) -> str:
    """Empty if there is none."""
    access.require(Role.TEACHER, teacher, assignment.course)
    if Submission.objects.filter(assignment=assignment).exists():
        return _("This assignment holds recordings, so it cannot be deleted. You can hide it.")
    # One that has arrived and awaits its receipt never expires.
    alive = Q(expires_at__gt=timezone.now()) | Q(arrived_at__isnull=False)
    uploads = Upload.objects.filter(alive, assignment=assignment, refusal="")
    if uploads.exists() or StagedFile.objects.filter(batch__assignment=assignment).exists():
        return _("A recording is on its way to this assignment, so it cannot be deleted now.")
    return ""


@transaction.atomic
def delete_assignment(teacher: User, assignment: Assignment) -> None:
    # An upload begins, and a hand-in is made, under a lock on the same row.
    held = get_object_or_404(Assignment.objects.select_for_update(), pk=assignment.pk)
    if obstacle := obstacle_to_deleting(teacher, held):
        raise ValidationError(obstacle, code="conflict")
    audit.record(teacher, "deleted_assignment", held, name=held.title)
    held.delete()
