"""An assignment's hand-ins as a teacher works through them: those to look at closely first."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.core.paginator import Page, Paginator
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, UUIDField
from django.db.models.functions import Coalesce

from cies_app.adapter import User
from cies_app.models import Appeal, Assignment, Job, Mark, QueueEntry, Submission
from cies_app.services.marking import presence
from cies_app.services.marking.marks import MARKERS
from cies_app.services.queue_entries import tallies
from cies_app.services.queue_entries.attempt_rules import with_status
from cies_app.services.queue_entries.tallies import Kind
from cies_app.services.queues import markers
from cies_app.services.queues.selection import Selection, in_order, of_any_kind, open_appeals

PAGE_SIZE = 25
State = Submission.State
Rank = QueueEntry.Rank


@dataclass(frozen=True)
class Counts:
    """Of the hand-ins of each kind, those that are as `asked`."""

    kinds: Counter[Kind]
    asked: dict[str, Any]

    def by(self, field: str) -> Counter[Any]:
        """Within the other filters, so that a count is what choosing it will show."""
        others = [(name, value) for name, value in self.asked.items() if name != field]
        counts: Counter[Any] = Counter()
        for kind, size in self.kinds.items():
            if all(getattr(kind, name) == value for name, value in others):
                counts[getattr(kind, field)] += size
        return counts

    @property
    def total(self) -> int:
        by_counting = self.by("counts")
        return by_counting[True] if self.asked.get("counts") else by_counting.total()


@dataclass(frozen=True)
class Queue:
    page: "Page[Any]"
    # Each has `queue_entry`, with what to show of its verdict, and the fields that `_rows` adds.
    rows: list[Any]
    counts: Counts
    # Whatever the selection: the attempts that count.
    overall: Counts
    appeals: int


def queue_of(
    teacher: User, assignment: Assignment, selection: Selection | None = None, page: Any = 1
) -> Queue:
    selection = selection or Selection()
    candidates = of_any_kind(teacher, assignment, selection)
    kinds = every_kind = tallies.kinds([assignment.pk])[assignment.pk]
    if not selection.is_tallied:
        groups = candidates.values_list(*Kind._fields).annotate(size=Count("*"))
        kinds = Counter({Kind(*kind): size for *kind, size in groups})
    elif selection.marker:
        topic = tallies.marker_topic(selection.marker)
        kinds = tallies.kinds([assignment.pk], topic)[assignment.pk]
    counts = Counts(kinds, selection.of_kind)
    # Keys first, so that the database joins only the rows that are shown.
    keys = in_order(candidates, assignment, selection).values_list("pk", flat=True)
    paginator = Paginator(keys, PAGE_SIZE)
    paginator.count = counts.total
    shown = paginator.get_page(page)
    return Queue(
        page=shown,
        rows=_rows(teacher, assignment, list(shown)),
        counts=counts,
        overall=Counts(every_kind, {"counts": True}),
        appeals=open_appeals(assignment).count(),
    )


def _rows(teacher: User, assignment: Assignment, keys: list[UUID]) -> list[Any]:
    jobs = Job.objects.filter(submission=OuterRef("pk"))
    analysis = jobs.filter(kind=Job.Kind.ANALYSE).order_by("-pk")
    under_way = Job.UNFINISHED
    marks = Mark.objects.filter(submission=OuterRef("pk")).values("submission")
    rows = (
        with_status(Submission.objects.all())
        .select_related("queue_entry", "student", "decision", "marker", "second_marker")
        .prefetch_related("decision__criteria")
        .defer("queue_entry__tallied", "early_problems")
        .annotate(
            appealed=Exists(Appeal.objects.filter(submission=OuterRef("pk"), answered_at=None)),
            rescoring=Exists(jobs.filter(kind=Job.Kind.RESCORE, state__in=under_way)),
            analysed_share=Subquery(analysis.values("progress")[:1]),
            marks_given=Subquery(marks.annotate(n=MARKERS).values("n")),
        )
        .in_bulk(keys)
    )
    open_by = presence.open_by(teacher, assignment)
    for key, row in rows.items():
        row.assignment, row.open_by = assignment, open_by.get(key, [])
    return [rows[key] for key in keys if key in rows]


def _work_for(teacher: User, assignment: Assignment) -> list[QuerySet[QueueEntry]]:
    """What is undecided and assigned to them, then what has a place free or awaits moderation.

    A teacher who leaves the course frees their place, and one who has the work open takes one.
    """
    remaining = markers.remaining_keys(teacher, assignment.course)
    rows = QueueEntry.objects.filter(assignment=assignment, counts=True, rank__lt=Rank.OTHER)
    own, free, places = Q(), Q(), _places(assignment)
    for place in places:
        own |= Q(**{place: teacher.pk})
        free |= Q(**{place: None}) if remaining is None else ~Q(**{f"{place}__in": remaining})
    free &= ~own
    if assignment.double_marking:
        marks = Mark.objects.filter(submission=OuterRef("pk"))
        both_in = _both_in()
        to_mark = ~Q(Exists(marks.filter(teacher=teacher))) & ~Q(both_in)
        # Any teacher may moderate, the two markers too.
        own, free = own & to_mark, (free & to_mark) | Q(both_in)
    visits = presence.open_elsewhere(teacher).values("submission").annotate(colleagues=Count("*"))
    taken = visits.filter(colleagues__gte=len(places)).values("submission")
    return [rows.filter(own), rows.filter(free).exclude(pk__in=taken)]


def _both_in() -> Exists:
    marks = Mark.objects.filter(submission=OuterRef("pk"))
    return Exists(marks.values("submission").annotate(n=MARKERS).filter(n__gte=2))


def _places(assignment: Assignment) -> tuple[str, ...]:
    return ("marker", "second_marker") if assignment.double_marking else ("marker",)


def left_to_review(teacher: User, assignment: Assignment) -> int:
    """How many `next_to_review` will lead this teacher to."""
    own, free = _work_for(teacher, assignment)
    return (own | free).count()


def to_be_marked_by(teacher: User, assignment: Assignment) -> QuerySet[QueueEntry]:
    """What `next_to_review` will lead this teacher to, apart from moderation."""
    own, free = _work_for(teacher, assignment)
    return (own | free).filter(~Q(_both_in()))


def next_to_review(
    teacher: User, assignment: Assignment, after: Submission | None = None
) -> UUID | None:
    """The teacher's own work and then nobody's, each in the queue's order, and round again."""
    own, free = turns = _work_for(teacher, assignment)
    if after:
        # Where it stood while it was undecided.
        closely = after.look_closely and not after.blind
        rank, time = Rank.LOOK_CLOSELY if closely else Rank.TO_REVIEW, after.handed_in_at
        later = Q(rank__gt=rank) | Q(
            Q(handed_in_at__gt=time) | Q(handed_in_at=time, pk__gt=after.pk), rank=rank
        )
        is_own = any(after.serializable_value(each) == teacher.pk for each in _places(assignment))
        this, other = (own, free) if is_own else (free, own)
        turns = [each.exclude(pk=after.pk) for each in (this.filter(later), other, this)]
    firsts = [
        Subquery(each.order_by("rank", "handed_in_at", "submission_id").values("submission_id")[:1])
        for each in turns
    ]
    first = Coalesce(*firsts, output_field=UUIDField())
    return Assignment.objects.filter(pk=assignment.pk).values_list(first, flat=True).first()
