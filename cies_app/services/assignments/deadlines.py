"""By when and how often a student may hand in, and a teacher's extensions to that."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.i18n.time_zones import when
from cies_app.models import Assignment, Extension, Submission
from cies_app.services import access, audit
from cies_app.services.marking.totals.inputs import days_late
from cies_app.services.marking.totals.recalculation import recalculate
from cies_app.services.queue_entries.attempt_rules import (
    HAS_THE_GRADE,
    USES_AN_ATTEMPT,
    open_requests,
    refreshed_once,
)


@dataclass(frozen=True)
class Terms:
    """An assignment's terms for one student. `None` is no limit."""

    due_at: datetime | None
    closes_at: datetime | None
    attempts: int | None
    attempts_used: int
    extended: bool
    # A teacher's request for a new recording. Until one is in, no limit stops the student.
    request: str = ""
    # Why the whole course takes nothing, which no extension or request changes.
    course_obstacle: str = ""

    @property
    def attempts_left(self) -> int | None:
        return None if self.attempts is None else max(0, self.attempts - self.attempts_used)

    def is_late(self, at: datetime) -> bool:
        return self.due_at is not None and at > self.due_at

    def obstacle(self, at: datetime) -> str:
        """Why a hand-in at this time would be refused, if it would."""
        if self.course_obstacle or self.request:
            return self.course_obstacle
        if self.closes_at and at > self.closes_at:
            closed = _("Hand-ins closed on %(time)s. Your teacher can give you an extension.")
            return closed % {"time": when(self.closes_at)}
        if self.attempts_left == 0:
            return _("You have used all your attempts. Your teacher can give you another.")
        return ""


def terms_for(student: User, assignment: Assignment) -> Terms:
    return terms_for_each(student, [assignment])[assignment]


def require_open(student: User, assignment: Assignment, at: datetime) -> None:
    """Asked for each piece of an upload, so it reads their terms only if a limit can apply."""
    may_be_shut = assignment.max_attempts or (assignment.closes_at and at > assignment.closes_at)
    may_be_shut = may_be_shut or assignment.course.archived
    if may_be_shut and (obstacle := terms_for(student, assignment).obstacle(at)):
        raise ValidationError(obstacle, code="closed")


def terms_for_each(student: User, assignments: Collection[Assignment]) -> dict[Assignment, Terms]:
    own = {"assignment__in": assignments, "student": student}
    extensions = {each.assignment_id: each for each in Extension.objects.filter(**own)}
    used = Counter(
        Submission.objects.filter(USES_AN_ATTEMPT, **own).values_list("assignment", flat=True)
    )
    requests = dict(open_requests().filter(**own).values_list("assignment", "request"))
    return {
        each: _terms(
            each, extensions.get(each.pk, Extension()), used[each.pk], requests.get(each.pk, "")
        )
        for each in assignments
    }


def _terms(assignment: Assignment, extension: Extension, attempts_used: int, request: str) -> Terms:
    """An extension only ever adds time, and moves the cut-off along where it passes it."""

    def extended(time: datetime | None) -> datetime | None:
        return time and max(time, extension.due_at or time)

    return Terms(
        due_at=extended(assignment.due_at),
        closes_at=extended(assignment.closes_at),
        attempts=assignment.max_attempts and assignment.max_attempts + extension.extra_attempts,
        attempts_used=attempts_used,
        extended=extension.pk is not None,
        request="" if assignment.course.obstacle else request,
        course_obstacle=assignment.course.obstacle,
    )


def extensions_of(teacher: User, assignment: Assignment) -> list[Extension]:
    access.require(Role.TEACHER, teacher, assignment.course)
    extensions = Extension.objects.filter(assignment=assignment).select_related("student")
    name_of = get_adapter().name_of
    return sorted(extensions, key=lambda extension: name_of(extension.student).casefold())


def penalised_despite_extension(teacher: User, assignment: Assignment) -> dict[Any, UUID]:
    """By student, the released hand-in whose late penalty is more than their extension leaves."""
    access.require(Role.TEACHER, teacher, assignment.course)
    extended = Extension.objects.filter(assignment=assignment).values("student")
    late = Submission.objects.filter(
        HAS_THE_GRADE, assignment=assignment, student__in=extended, decision__days_late__gt=0
    )
    graded = list(late.select_related("decision__criteria"))
    days = days_late(assignment.pk, [each.student_id for each in graded]) if graded else {}
    values = {each: each.decision.as_given for each in graded if each.decision}
    return {
        each.student_id: each.pk
        for each, value in values.items()
        if replace(value, days_late=days[each.pk]).penalty < value.penalty
    }


@transaction.atomic
def extend(
    teacher: User,
    student: User,
    assignment: Assignment,
    due_at: datetime | None = None,
    extra_attempts: int = 0,
    *,
    keep_the_rest: bool = False,
) -> Extension:
    """Replaces their earlier one, or only the part that is given. It covers past hand-ins too."""
    access.require(Role.TEACHER, teacher, assignment.course)
    access.require(Role.STUDENT, student, assignment.course)
    usual = assignment.due_at or assignment.closes_at
    if not (due_at or extra_attempts):
        raise ValidationError(_("Give a later due date, more attempts, or both."))
    if due_at and not usual:
        raise ValidationError({"due_at": _("This assignment has no due date to extend.")})
    if due_at and usual and due_at <= usual:
        raise ValidationError({"due_at": _("Choose a time after %s.") % when(usual)})
    if extra_attempts and not assignment.max_attempts:
        raise ValidationError({"extra_attempts": _("This assignment has no limit on attempts.")})
    granted = {
        "due_at": due_at,
        "extra_attempts": extra_attempts,
        "granted_by_name": get_adapter().name_of(teacher),
    }
    if keep_the_rest:
        granted = {name: value for name, value in granted.items() if value}
    _wait_for_hand_ins(assignment)
    audit.record(teacher, "gave_extension", assignment, student)
    own = {"assignment": assignment, "student": student}
    with refreshed_once():
        extension = Extension.objects.update_or_create(granted, **own)[0]
        recalculate(assignment, [student.pk])
    return extension


@transaction.atomic
def withdraw_extension(teacher: User, assignment: Assignment, extension_id: int) -> None:
    access.require(Role.TEACHER, teacher, assignment.course)
    _wait_for_hand_ins(assignment)
    if granted := Extension.objects.filter(assignment=assignment, pk=extension_id).first():
        with refreshed_once():
            granted.delete()
            recalculate(assignment, [granted.student_id])
        audit.record(teacher, "withdrew_extension", assignment, granted.student)


def _wait_for_hand_ins(assignment: Assignment) -> None:
    """A hand-in takes the same lock, so none is marked late by terms that have just changed."""
    Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
