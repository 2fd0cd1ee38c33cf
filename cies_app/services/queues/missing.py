"""Who has not handed in."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page
from django.db.models import QuerySet

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Assignment, Excusal, Extension, QueueEntry, Submission
from cies_app.models.submissions import Hold
from cies_app.services import access
from cies_app.services.people.people import page_by_name


@dataclass(frozen=True)
class Absent:
    student: User
    email: str
    extension: Extension | None
    # They sent a file, which could not be used.
    refused: bool


@dataclass(frozen=True)
class Missing:
    page: "Page[Any]"
    # Empty where names are hidden: whoever left the list would be the newest in the queue.
    rows: list[Absent]


def absent_from(teacher: User, assignment: Assignment) -> QuerySet[User]:
    """Without the excused, unless names are hidden: an excusal would test who has handed in."""
    accepted = QueueEntry.objects.filter(assignment=assignment).exclude(
        state__in=[Submission.State.REFUSED, Hold.WITHDRAWN]
    )
    access.require(Role.TEACHER, teacher, assignment.course)
    absent = get_adapter().students_not_among(assignment.course.key, accepted.values("person"))
    excused = Excusal.objects.filter(assignment=assignment).values("student")
    return absent if assignment.anonymous else absent.exclude(pk__in=excused)


def missing_from(teacher: User, assignment: Assignment, page: Any = 1) -> Missing:
    shown = page_by_name(absent_from(teacher, assignment), page)
    students = [] if assignment.anonymous else list(shown)
    theirs = Extension.objects.filter(assignment=assignment, student__in=students)
    extensions = {each.student_id: each for each in theirs.select_related("student")}
    sent = QueueEntry.objects.filter(assignment=assignment, person__in=students, counts=True)
    refused, email_of = set(sent.values_list("person", flat=True)), get_adapter().email_of
    return Missing(
        shown,
        [
            Absent(each, email_of(each), extensions.get(each.pk), each.pk in refused)
            for each in students
        ],
    )
