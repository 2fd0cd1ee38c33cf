"""The hand-ins that count, as a teacher works through them, oldest first."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import Count, Q, QuerySet

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Submission
from cies_app.services import access
from cies_app.services.standing import with_standing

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
    # Whatever the filters: those that count and are late, and those that do not count.
    late: int
    superseded: int


def _in_order(teacher: User, assignment: Assignment) -> QuerySet[Any]:
    access.require(Role.TEACHER, teacher, assignment.course)
    submissions = with_standing(Submission.objects.filter(assignment=assignment))
    return submissions.order_by("handed_in_at", "pk")


def queue_of(
    teacher: User,
    assignment: Assignment,
    state: str = "",
    verdict: str = "",
    page: str = "1",
    *,
    every_attempt: bool = False,
) -> Queue:
    attempts = _in_order(teacher, assignment)
    submissions = attempts if every_attempt else attempts.filter(counts=True)
    groups = list(
        attempts.order_by().values_list("state", "verdict", "counts", "late").annotate(n=Count("*"))
    )
    counts = [(*kind, n) for *kind, counting, _, n in groups if counting or every_attempt]
    by_state: Counter[str] = Counter()
    by_verdict: Counter[str] = Counter()
    for its_state, its_verdict, count in counts:
        by_state[its_state] += count if verdict in ("", its_verdict) else 0
        by_verdict[its_verdict] += count if state in ("", its_state) else 0
    filters = {name: value for name, value in (("state", state), ("verdict", verdict)) if value}
    # Keys first, so that the database joins only the rows that are shown.
    keys = Paginator(submissions.filter(**filters).values_list("pk", flat=True), PAGE_SIZE)
    # Known already, which spares the database a second pass over every row.
    keys.count = by_state[state] if state else by_state.total()
    shown = keys.get_page(page)
    rows = attempts.order_by().select_related("student", "decision").in_bulk(list(shown))
    return Queue(
        page=shown,
        rows=[rows[key] for key in shown],
        by_state=by_state,
        by_verdict=by_verdict,
        total=sum(count for *_, count in counts),
        in_analysis=sum(n for s, _, n in counts if s in (State.WAITING, State.ANALYSING)),
        late=sum(n for *_, counting, late, n in groups if counting and late),
        superseded=sum(n for *_, counting, _, n in groups if not counting),
    )


def next_to_review(
    teacher: User, assignment: Assignment, after: Submission | None = None
) -> UUID | None:
    """The next without a decision, going round to the first after the last."""
    undecided = _in_order(teacher, assignment).filter(
        state__in=[State.ASSESSED, State.FAILED], counts=True
    )
    keys = undecided.values_list("pk", flat=True)
    if after is None:
        return keys.first()
    time = after.handed_in_at
    later = Q(handed_in_at__gt=time) | Q(handed_in_at=time, pk__gt=after.pk)
    return keys.filter(later).first() or keys.exclude(pk=after.pk).first()
