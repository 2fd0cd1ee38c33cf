"""Who marks which submissions."""

from collections.abc import Collection, Sequence
from itertools import cycle
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Assignment, Course, Mark, MarkingEvent, Submission
from cies_app.services import access, audit
from cies_app.services.marking import history
from cies_app.services.queues.bulk import chosen

Pair = tuple[User | None, User | None]


def markers_of(teacher: User, course: Course) -> list[User]:
    """By name. Whoever asks is one, also where a host's adapter lists no teachers."""
    people = {each.pk: each for each in (teacher, *access.teachers_of(teacher, course))}
    name_of = get_adapter().name_of
    return sorted(people.values(), key=lambda each: (name_of(each).casefold(), str(each.pk)))


def remaining_keys(teacher: User, course: Course) -> set[Any] | None:
    """Of those who still mark here. `None` where a host's adapter lists no teachers."""
    listed = {each.pk for each in access.teachers_of(teacher, course)}
    return listed | {teacher.pk} if listed else None


def marker_for(teacher: User, course: Course, key: str) -> User:
    for marker in markers_of(teacher, course):
        if str(marker.pk) == key:
            return marker
    raise ValidationError(_("Only a teacher of this course can mark."))


@transaction.atomic
def assign(
    teacher: User,
    assignment: Assignment,
    keys: Collection[UUID],
    marker: User | None,
    second_marker: User | None = None,
) -> int:
    """Sets both places, and `None` empties one. Returns how many submissions changed."""
    rows = _locked(teacher, assignment, keys)
    _require_teachers(teacher, assignment, [each for each in (marker, second_marker) if each])
    if second_marker and not assignment.double_marking:
        raise ValidationError(_("Only a double marked assignment has a second marker."))
    if second_marker and second_marker == marker:
        raise ValidationError(_("The two markers must be different people."))
    return _give(teacher, assignment, dict.fromkeys(rows, (marker, second_marker)))


@transaction.atomic
def share_evenly(
    teacher: User, assignment: Assignment, keys: Collection[UUID], markers: Sequence[User]
) -> int:
    """Deals out what nobody has marked yet, so that loads differ by one at most."""
    rows = _locked(teacher, assignment, keys)
    markers = list(dict.fromkeys(markers))
    _require_teachers(teacher, assignment, markers)
    places = 2 if assignment.double_marking else 1
    if not markers:
        raise ValidationError(_("Choose the markers."))
    if len(markers) < places:
        raise ValidationError(_("Double marking needs at least two markers."))
    marked = Exists(Mark.objects.filter(submission=OuterRef("pk")))
    unmarked = rows.filter(~marked, decision=None).exclude(state=Submission.State.REFUSED)
    turns = cycle(markers)
    pairs = {row: (next(turns), next(turns) if places == 2 else None) for row in unmarked}
    _give(teacher, assignment, pairs)
    return len(pairs)


def _locked(teacher: User, assignment: Assignment, keys: Collection[UUID]) -> QuerySet[Submission]:
    """In the order of their keys, as everywhere, so that two requests cannot deadlock."""
    return chosen(teacher, assignment, keys).select_for_update(no_key=True).order_by("pk")


def _require_teachers(teacher: User, assignment: Assignment, markers: Sequence[User]) -> None:
    known = {each.pk for each in markers_of(teacher, assignment.course)}
    if any(marker.pk not in known for marker in markers):
        raise ValidationError(_("Only a teacher of this course can mark."))


def _give(teacher: User, assignment: Assignment, pairs: dict[Submission, Pair]) -> int:
    name_of, events = get_adapter().name_of, []
    for row, pair in pairs.items():
        before = (row.serializable_value("marker"), row.serializable_value("second_marker"))
        if before != tuple(each and each.pk for each in pair):
            row.marker, row.second_marker = pair
            names = ", ".join(name_of(each) for each in pair if each)
            kind = MarkingEvent.Kind.ASSIGNED if any(pair) else MarkingEvent.Kind.UNASSIGNED
            events.append(history.event(teacher, row, kind, names))
    if events:
        changed = [event.submission for event in events]
        Submission.objects.bulk_update(changed, ["marker", "second_marker"])
        MarkingEvent.objects.bulk_create(events)
        audit.record(teacher, "assigned_markers", assignment)
    return len(events)
