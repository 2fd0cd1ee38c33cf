"""A student's assignments in one course, each with where it stands and what to do next."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course, Submission
from cies_app.models.appeals import Appeal
from cies_app.services import access
from cies_app.services.feedback import Attempt, as_attempts
from cies_app.services.problems import needs_a_new_recording
from cies_app.services.terms import Terms, terms_for_each

SOON = timedelta(hours=48)


class Status(TextChoices):
    TO_DO = "to_do", _("To do")
    DUE_SOON = "due_soon", _("Due soon")
    OVERDUE = "overdue", _("Overdue")
    RECORD_AGAIN = "record_again", _("Needs a new recording")
    HANDED_IN = "handed_in", _("Handed in")
    APPEAL_OPEN = "appeal_open", _("Appeal open")
    GRADED = "graded", _("Graded")
    UNUSABLE = "unusable", _("Unusable recording")
    CLOSED = "closed", _("Closed")


TO_DO = (Status.TO_DO, Status.DUE_SOON, Status.OVERDUE, Status.RECORD_AGAIN)
WITH_TEACHER = (Status.HANDED_IN, Status.APPEAL_OPEN, Status.UNUSABLE)


@dataclass(frozen=True)
class Work:
    assignment: Assignment
    status: Status
    terms: Terms
    # The hand-in that counts, or the one under appeal.
    attempt: Attempt | None
    appeal_answered: bool

    @property
    def deadline(self) -> datetime | None:
        return self.terms.due_at or self.terms.closes_at


@dataclass(frozen=True)
class Coursework:
    # The nearest deadline first. The others run from the newest assignment.
    to_do: list[Work]
    with_teacher: list[Work]
    graded: list[Work]
    closed: list[Work]

    def __bool__(self) -> bool:
        return any((self.to_do, self.with_teacher, self.graded, self.closed))


def coursework_of(student: User, course: Course) -> Coursework:
    works = works_of(student, course)
    to_do = [work for work in works if work.status in TO_DO]
    return Coursework(
        sorted(to_do, key=lambda work: (work.deadline is None, work.deadline or 0)),
        [work for work in works if work.status in WITH_TEACHER],
        [work for work in works if work.status == Status.GRADED],
        [work for work in works if work.status == Status.CLOSED],
    )


def works_of(student: User, course: Course) -> list[Work]:
    access.require(Role.STUDENT, student, course)
    own = Submission.objects.filter(student=student, assignment__course=course)
    appeals = list(Appeal.objects.filter(submission__in=own).defer("text", "answer"))
    appealed = {appeal.submission_id for appeal in appeals}
    still_open = {appeal.submission_id for appeal in appeals if appeal.is_open}
    attempts = as_attempts(own)
    shown = {each.submission.assignment_id: each for each in attempts if each.counts}
    shown |= {
        each.submission.assignment_id: each for each in attempts if each.submission.pk in still_open
    }
    assignments, now = list(Assignment.objects.filter(course=course)), timezone.now()
    works = []
    for assignment, terms in terms_for_each(student, assignments).items():
        attempt = shown.get(assignment.pk)
        key = attempt.submission.pk if attempt else None
        status = Status.APPEAL_OPEN if key in still_open else _status(attempt, terms, now)
        works.append(Work(assignment, status, terms, attempt, key in appealed - still_open))
    return works


def _status(attempt: Attempt | None, terms: Terms, now: datetime) -> Status:
    if attempt and attempt.decision:
        return Status.GRADED
    if attempt and needs_a_new_recording(attempt.submission):
        return Status.UNUSABLE if terms.obstacle(now) else Status.RECORD_AGAIN
    if attempt:
        return Status.HANDED_IN
    if terms.obstacle(now):
        return Status.CLOSED
    if terms.is_late(now):
        return Status.OVERDUE
    deadline = terms.due_at or terms.closes_at
    return Status.DUE_SOON if deadline and deadline - now <= SOON else Status.TO_DO
