"""An assignment's submissions as a teacher works through them, oldest first."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import Count, Q, QuerySet

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Submission
from cies_app.services import access

PAGE_SIZE = 50
State = Submission.State


@dataclass(frozen=True)
class Queue:
    page: "Page[Any]"
    rows: list[Submission]
    # Each is counted within the other filter, so that a count is what a click will show.
    by_state: Counter[str]
    by_verdict: Counter[str]
    total: int
    in_analysis: int


def _in_order(teacher: User, assignment: Assignment) -> QuerySet[Submission]:
    access.require(Role.TEACHER, teacher, assignment.course)
    return Submission.objects.filter(assignment=assignment).order_by("handed_in_at", "pk")


def queue_of(
    teacher: User, assignment: Assignment, state: str = "", verdict: str = "", page: str = "1"
) -> Queue:
    submissions = _in_order(teacher, assignment)
    counts = list(submissions.order_by().values_list("state", "verdict").annotate(n=Count("*")))
    by_state: Counter[str] = Counter()
    by_verdict: Counter[str] = Counter()
    for its_state, its_verdict, count in counts:
        by_state[its_state] += count if verdict in ("", its_verdict) else 0
        by_verdict[its_verdict] += count if state in ("", its_state) else 0
    filters = {name: value for name, value in (("state", state), ("verdict", verdict)) if value}
    # Keys first, so that the database joins only the rows that are shown.
    keys = Paginator(submissions.filter(**filters).values_list("pk", flat=True), PAGE_SIZE)
    shown = keys.get_page(page)
    rows = Submission.objects.select_related("student", "decision").in_bulk(list(shown))
    return Queue(
        page=shown,
        rows=[rows[key] for key in shown],
        by_state=by_state,
        by_verdict=by_verdict,
        total=sum(count for *_, count in counts),
        in_analysis=sum(n for s, _, n in counts if s in (State.WAITING, State.ANALYSING)),
    )


def next_to_review(
    teacher: User, assignment: Assignment, after: Submission | None = None
) -> UUID | None:
    """The next without a decision, going round to the first after the last."""
    undecided = _in_order(teacher, assignment).filter(state__in=[State.ASSESSED, State.FAILED])
    keys = undecided.values_list("pk", flat=True)
    if after is None:
        return keys.first()
    time = after.handed_in_at
    later = Q(handed_in_at__gt=time) | Q(handed_in_at=time, pk__gt=after.pk)
    return keys.filter(later).first() or keys.exclude(pk=after.pk).first()


def later_attempt(teacher: User, submission: Submission) -> Submission | None:
    """The newest usable hand-in that the same student made after this one."""
    own = _in_order(teacher, submission.assignment).filter(student=submission.student)
    later = own.filter(attempt__gt=submission.attempt).exclude(state=State.REFUSED)
    return later.order_by("attempt").last()
