"""A student's assignments, each with where it stands and what to do next."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cies_app.adapter import Role, User
from cies_app.models import Appeal, Assignment, Course, Excusal, Submission
from cies_app.services import access
from cies_app.services.assignments.deadlines import Terms, terms_for_each
from cies_app.services.recordings.problems import needs_a_new_recording
from cies_app.services.students.attempts import Attempt, as_attempts

SOON = timedelta(hours=48)
# For so long after its release, a grade is news.
RECENT = timedelta(days=14)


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
    EXCUSED = "excused", _("Excused")


TO_DO = (Status.TO_DO, Status.DUE_SOON, Status.OVERDUE, Status.RECORD_AGAIN)
WITH_TEACHER = (Status.HANDED_IN, Status.APPEAL_OPEN, Status.UNUSABLE)


@dataclass(frozen=True)
class Work:
    assignment: Assignment
    status: Status
    terms: Terms
    # The hand-in that counts.
    attempt: Attempt | None
    # The one with the released grade, which stands while a newer one is marked.
    graded: Attempt | None
    # Where the grade or the open appeal is, which may be an earlier hand-in.
    feedback_id: UUID | None
    appeal_answered: bool = False
    # It is left out of the course total, whether or not it is handed in.
    excused: bool = False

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

    @property
    def newly_graded(self) -> list[Work]:
        """The latest release first."""
        since = timezone.now() - RECENT
        times = [(work.graded and work.graded.submission.released_at, work) for work in self.graded]
        recent = [(time, work) for time, work in times if time and time > since]
        return [work for _time, work in sorted(recent, key=lambda pair: pair[0], reverse=True)]


def coursework_of(student: User, *courses: Course) -> Coursework:
    works = _works_in(student, courses)
    to_do = [work for work in works if work.status in TO_DO]
    return Coursework(
        sorted(to_do, key=lambda work: (work.deadline is None, work.deadline or 0)),
        [work for work in works if work.status in WITH_TEACHER],
        [work for work in works if work.status == Status.GRADED],
        [work for work in works if work.status in (Status.CLOSED, Status.EXCUSED)],
    )


def works_of(student: User, course: Course) -> list[Work]:
    return _works_in(student, [course])


def _works_in(student: User, courses: Collection[Course]) -> list[Work]:
    for course in courses:
        access.require(Role.STUDENT, student, course)
    theirs = {"student": student, "assignment__course__in": courses}
    own = Submission.objects.filter(**theirs, withdrawn=False)
    excused = set(Excusal.objects.filter(**theirs).values_list("assignment", flat=True))
    attempts = as_attempts(own)
    counting = {each.submission.assignment_id: each for each in attempts if each.counts}
    holders = {each.submission.assignment_id: each for each in attempts if each.has_the_grade}
    appeals = Appeal.objects.filter(submission__in=own)
    appealed = set(appeals.values_list("submission", flat=True))
    still_open = dict(
        appeals.filter(answered_at=None).values_list("submission__assignment", "submission")
    )
    shown = access.assignments_of(student).filter(course__in=courses).select_related("course")
    assignments, now = list(shown), timezone.now()
    works = []
    for assignment, terms in terms_for_each(student, assignments).items():
        attempt, graded = counting.get(assignment.pk), holders.get(assignment.pk)
        status, is_excused = _status(attempt, terms, now), assignment.pk in excused
        if is_excused and status in (*TO_DO, Status.CLOSED):
            status = Status.EXCUSED
        key = graded.submission.pk if graded else None
        # A recording to be made again is the more pressing.
        if assignment.pk in still_open and status != Status.RECORD_AGAIN:
            status, key, answered = Status.APPEAL_OPEN, still_open[assignment.pk], False
        else:
            answered = key in appealed and assignment.pk not in still_open
        works.append(Work(assignment, status, terms, attempt, graded, key, answered, is_excused))
    return works


def _status(attempt: Attempt | None, terms: Terms, now: datetime) -> Status:
    if terms.request:
        return Status.RECORD_AGAIN
    if attempt and attempt.decision:
        return Status.GRADED
    if attempt and needs_a_new_recording(attempt.submission):
        futile = terms.obstacle(now) or attempt.submission.chosen
        return Status.UNUSABLE if futile else Status.RECORD_AGAIN
    if attempt:
        return Status.HANDED_IN
    if terms.obstacle(now):
        return Status.CLOSED
    if terms.is_late(now):
        return Status.OVERDUE
    deadline = terms.due_at or terms.closes_at
    return Status.DUE_SOON if deadline and deadline - now <= SOON else Status.TO_DO
