"""A student appeals a released grade, and one of the course's teachers answers."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, F, QuerySet, When
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Appeal, Course, Submission
from cies_app.services import access, audit
from cies_app.services.mail import notices
from cies_app.services.shared.text import checked_text

MAX_CHARACTERS = 4000


def appeals_on(user: User, submission: Submission) -> list[Appeal]:
    """Oldest first."""
    access.require_sight(user, submission)
    return list(Appeal.objects.filter(submission=submission).order_by("pk"))


def appeals_in(teacher: User, course: Course) -> QuerySet[Appeal]:
    """The open ones from the longest waiting on, then the latest answers."""
    access.require(Role.TEACHER, teacher, course)
    return (
        Appeal.objects.filter(course=course)
        .select_related("submission__assignment", "submission__student")
        .order_by(Case(When(answered_at=None, then=0), default=1), F("answered_at").desc(), "pk")
    )


def open_in(teacher: User, course: Course) -> QuerySet[Appeal]:
    return appeals_in(teacher, course).filter(answered_at=None)


def obstacle_to_appealing(student: User, submission: Submission) -> str:
    """Empty if they can. Before release there is nothing to appeal, which is a 404."""
    access.require(Role.STUDENT, student, submission.assignment.course)
    if submission.student != student or submission.state != Submission.State.RELEASED:
        raise Http404
    earlier = list(Appeal.objects.filter(submission=submission))
    if any(each.is_open for each in earlier):
        return _("Your appeal is waiting for an answer.")
    if any(each.decision_id == submission.decision_id for each in earlier):
        return _("You have appealed this grade, and your teacher has answered.")
    return ""


@transaction.atomic
def appeal(student: User, submission: Submission, text: str) -> Appeal:
    """Sending the same words again, as a second click does, gives the same appeal."""
    current = get_object_or_404(Submission.objects.select_for_update(no_key=True), pk=submission.pk)
    obstacle = obstacle_to_appealing(student, current)
    text = _checked(text, "text", _("Say why you think that the grade should change."))
    if same := Appeal.objects.filter(submission=current, text=text, answered_at=None).first():
        return same
    if obstacle:
        raise ValidationError(obstacle, code="conflict")
    assert current.decision
    made = Appeal.objects.create(submission=current, decision=current.decision, text=text)
    audit.record(student, "appealed", current)
    notices.appeal_made(made)
    return made


@transaction.atomic
def answer(teacher: User, submission: Submission, appeal_id: int, text: str) -> Appeal:
    """It closes the appeal and changes no grade: a correction is a decision of its own."""
    access.require(Role.TEACHER, teacher, submission.assignment.course)
    asked = get_object_or_404(
        Appeal.objects.select_for_update(no_key=True), submission=submission, pk=appeal_id
    )
    text = _checked(text, "answer", _("Write an answer. The student reads it."))
    if not asked.is_open:
        if (asked.answered_by, asked.answer) == (teacher, text):
            return asked
        taken = _("%(teacher)s has already answered this appeal.")
        raise ValidationError(taken % {"teacher": asked.answered_by_name}, code="conflict")
    asked.answer, asked.answered_at = text, timezone.now()
    asked.answered_by, asked.answered_by_name = teacher, get_adapter().name_of(teacher)
    asked.save()
    audit.record(teacher, "answered_appeal", submission)
    notices.appeal_answered(asked)
    return asked


def _checked(text: str, field: str, if_empty: str) -> str:
    if text := checked_text(field, text, MAX_CHARACTERS):
        return text
    raise ValidationError({field: if_empty})
