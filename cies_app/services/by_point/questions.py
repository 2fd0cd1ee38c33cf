"""The points and rows that a class can be marked on, and whose work still waits on each."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404

from cies_app.adapter import Role, User
from cies_app.models import Assignment, PointFinding, QueueEntry, RowLevel, Tick
from cies_app.models.review.queue_entries import BLIND
from cies_app.scheme import RubricRow
from cies_app.services import access
from cies_app.services.queues.queue import to_be_marked_by

# Counting stops here, so that a page takes no longer for a larger class.
MAX_COUNTED = 500


@dataclass(frozen=True)
class Question:
    """A point to make, a misconception, or a row of the rubric."""

    assignment: Assignment
    key: str
    title: str
    misconception: bool = False
    row: RubricRow | None = None


def questions_of(teacher: User, assignment: Assignment) -> list[Question]:
    """The points come first, since a row may be proposed from them."""
    access.require(Role.TEACHER, teacher, assignment.course)
    version = assignment.current_criteria()
    criteria = version.criteria
    return [
        *(Question(assignment, each.key, each.text) for each in criteria.points),
        *(Question(assignment, each.key, each.text, True) for each in criteria.misconceptions),
        *(Question(assignment, row.key, row.title, row=row) for row in version.scheme.rubric),
    ]


def question_for(teacher: User, assignment: Assignment, key: str) -> Question:
    for question in questions_of(teacher, assignment):
        if question.key == key:
            return question
    raise Http404


def in_sight(teacher: User, assignment: Assignment) -> dict[str, Any]:
    """Whose ticks and levels count for this teacher. Each of two markers goes by their own."""
    return {"teacher": teacher} if assignment.double_marking else {}


def answers_to(teacher: User, question: Question) -> QuerySet[Any]:
    whose = in_sight(teacher, question.assignment)
    if row := question.row:
        return RowLevel.objects.filter(row=row.id, level__in=row.level_ids, **whose)
    return Tick.objects.filter(key=question.key, **whose)


def finding_on(question: Question) -> QuerySet[PointFinding]:
    """Of the queue entry in the outer query."""
    return PointFinding.objects.filter(submission=OuterRef("pk"), key=question.key)


def work_on(teacher: User, question: Question) -> QuerySet[QueueEntry]:
    """In the queue's order. A point's passage would give a hidden verdict away."""
    entries = to_be_marked_by(teacher, question.assignment)
    if question.row is None:
        entries = entries.exclude(verdict=BLIND).filter(Exists(finding_on(question)))
    return entries.order_by("rank", "handed_in_at", "submission_id")


def waiting_on(teacher: User, question: Question) -> QuerySet[QueueEntry]:
    answered = answers_to(teacher, question).filter(submission=OuterRef("pk"))
    return work_on(teacher, question).filter(~Exists(answered))


def counted(entries: QuerySet[QueueEntry]) -> int:
    """One more than `MAX_COUNTED` stands for any larger number."""
    return entries.order_by().values("pk")[: MAX_COUNTED + 1].count()


def with_hidden_verdict(teacher: User, assignment: Assignment) -> QuerySet[QueueEntry]:
    return to_be_marked_by(teacher, assignment).filter(verdict=BLIND)
