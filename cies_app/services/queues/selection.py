"""Which of an assignment's hand-ins a teacher asks for, and in which order."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from django.db.models import Q, QuerySet

from cies_app.adapter import Role, User
from cies_app.models import Appeal, Assignment, Mark, QueueEntry, Verdict
from cies_app.models.review.queue_entries import BLIND
from cies_app.models.submissions import QUEUE_STATES, Hold, of_work_on
from cies_app.services import access
from cies_app.services.marking.marks import MARKERS
from cies_app.services.queue_entries.tallies import NOBODY
from cies_app.services.queues import markers
from cies_app.services.shared.names import coded_name
from cies_app.services.shared.text import searchable

LONGEST_SEARCH = 100
FEW_MATCHES = 500
# The column of `QueueEntry` behind each order. A minus sign before a name turns the order round.
ORDERS = {
    "priority": "rank",
    "time": "handed_in_at",
    "name": "name",
    "verdict": "verdict",
    "doubt": "doubt",
    "problem": "has_problems",
    "late": "late",
    "marker": "marker_id",
    "state": "state",
}
_CHOICES = {
    "state": [each.value for each in QUEUE_STATES],
    "verdict": [*Verdict.values, BLIND],
    "sort": [sign + name for name in ORDERS for sign in ("", "-")],
}


@dataclass(frozen=True)
class Selection:
    """What is empty or false narrows nothing."""

    search: str = ""
    state: str = ""
    verdict: str = ""
    look_closely: bool = False
    has_problems: bool = False
    late: bool = False
    appealed: bool = False
    to_moderate: bool = False
    # A teacher's key, or `NOBODY`.
    marker: str = ""
    every_attempt: bool = False
    sort: str = ""

    @classmethod
    def read(cls, query: Mapping[str, Any]) -> Self:
        """From an address, in which whatever makes no sense is left out."""
        given: dict[str, Any] = {}
        for field in fields(cls):
            value = str(query.get(field.name, ""))[:LONGEST_SEARCH].replace("\0", "").strip()
            if field.type is bool:
                given[field.name] = value.lower() in ("1", "on", "true")
            elif value in _CHOICES.get(field.name, [value]):
                given[field.name] = value
        return cls(**given)

    @property
    def query(self) -> dict[str, str]:
        """What `read` takes."""
        return {name: "1" if each is True else each for name, each in vars(self).items() if each}

    @property
    def of_kind(self) -> dict[str, Any]:
        """What it asks of the fields of a `tallies.Kind`."""
        names = ("state", "verdict", "look_closely", "has_problems", "late")
        asked = {name: getattr(self, name) for name in names}
        # An appeal waits for its answer even after another attempt has come to count.
        asked["counts"] = not (self.every_attempt or self.appealed or self.state == Hold.WITHDRAWN)
        return {name: value for name, value in asked.items() if value}

    @property
    def is_tallied(self) -> bool:
        return not (self.search or self.appealed or self.to_moderate)


def open_appeals(assignment: Assignment) -> QuerySet[Appeal]:
    return Appeal.objects.filter(of_work_on(assignment), answered_at=None)


def of_any_kind(
    teacher: User, assignment: Assignment, selection: Selection
) -> QuerySet[QueueEntry]:
    """Narrowed by all but `Selection.of_kind`."""
    access.require(Role.TEACHER, teacher, assignment.course)
    rows = QueueEntry.objects.filter(assignment=assignment)
    if selection.search:
        rows = _called(rows, selection.search, _name_column(assignment))
    if selection.marker == NOBODY:
        rows = rows.filter(marker=None, second_marker=None)
    elif selection.marker:
        known = markers.markers_of(teacher, assignment.course)
        keys = [each.pk for each in known if str(each.pk) == selection.marker]
        rows = rows.filter(Q(marker__in=keys) | Q(second_marker__in=keys))
    if selection.appealed:
        rows = rows.filter(pk__in=open_appeals(assignment).values("submission"))
    if selection.to_moderate:
        marks = Mark.objects.filter(submission__assignment=assignment, submission__decision=None)
        given = marks.values("submission").annotate(markers=MARKERS)
        rows = rows.filter(pk__in=given.filter(markers__gte=2).values("submission"))
    return rows


def in_order(
    rows: QuerySet[QueueEntry], assignment: Assignment, selection: Selection
) -> QuerySet[QueueEntry]:
    """The rest of the selection, applied to what `of_any_kind` gave."""
    column = ORDERS.get(selection.sort.removeprefix("-"), "rank")
    column = _name_column(assignment) if column == "name" else column
    sign = "-" if selection.sort.startswith("-") else ""
    order = dict.fromkeys((column, "handed_in_at", "submission_id"))
    return rows.filter(**selection.of_kind).order_by(*(sign + each for each in order))


def selected(teacher: User, assignment: Assignment, selection: Selection) -> QuerySet[QueueEntry]:
    return in_order(of_any_kind(teacher, assignment, selection), assignment, selection)


def _name_column(assignment: Assignment) -> str:
    return "code" if assignment.anonymous else "name"


def _called(rows: QuerySet[QueueEntry], search: str, column: str) -> QuerySet[QueueEntry]:
    """Each word must be in the name, in any order."""
    words = searchable(search[:LONGEST_SEARCH].replace(",", " ")).split()
    if column == "code":
        # Pages put a word before the code, in the reader's language.
        words = [each.removeprefix(searchable(coded_name(""))) for each in words]
    matching = rows.filter(*(Q(**{f"{column}__contains": word}) for word in words))
    # One pass over the names, which an index holds, serves both the counts and the list.
    keys = list(matching.order_by(column).values_list("pk", flat=True)[: FEW_MATCHES + 1])
    return matching if len(keys) > FEW_MATCHES else QueueEntry.objects.filter(pk__in=keys)
