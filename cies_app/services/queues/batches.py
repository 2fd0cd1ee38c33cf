"""The summary that a teacher reads before confirming or releasing in bulk, and acting on it."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.grade_value import GradeValue
from cies_app.models import Assignment, CriteriaVersion, Grade, QueueEntry, Submission
from cies_app.models.findings import finding
from cies_app.services.marking.proposals import Evidence, propose
from cies_app.services.marking.stale_check import Seen
from cies_app.services.marking.totals.inputs import days_late
from cies_app.services.queue_entries.attempt_rules import refreshed_once
from cies_app.services.queues import bulk
from cies_app.services.queues.selection import Selection, selected

State = Submission.State
# Enough to share the work on queue entries, and few enough to keep nobody waiting for a lock.
IN_ONE_TRANSACTION = 25
_FOUND = "found_"
SUMMARISED = (
    *("student", "attempt", "state", "assignment", "assessment", "verdict", "look_closely"),
    *("blind", "withdrawn", "request", "decision__how", "decision__criteria"),
    *GradeValue.columns("decision__"),
)


@dataclass(frozen=True)
class Limits:
    """The most rows that a summary lists. Only what is listed is acted on."""

    lines: int
    left_out: int


# At first, so that a huge class waits hardly longer than a usual one.
SHORT_LIST = Limits(100, 10)
LONG_LIST = Limits(bulk.MAX_AT_ONCE, 100)


@dataclass(frozen=True)
class Line:
    submission: Submission
    grade: str
    # The points and the level of the scale, or else the grade.
    label: str
    seen: Seen


@dataclass(frozen=True)
class Summary:
    lines: list[Line]
    # Each with the sentence that says why.
    left_out: list[tuple[Submission, str]]
    # Those of the selection that are in neither list, since both have a limit.
    unlisted: int

    @property
    def by_label(self) -> list[tuple[tuple[str, str], int]]:
        return Counter((line.grade, line.label) for line in self.lines).most_common()


def to_confirm(
    teacher: User,
    assignment: Assignment,
    selection: Selection,
    keys: Collection[UUID] = (),
    limits: Limits = LONG_LIST,
) -> Summary:
    """Of the hand-ins with these keys or, without any, of the undecided in the selection."""
    rows = selected(teacher, assignment, selection).filter(rank__lt=QueueEntry.Rank.OTHER)
    plain = Q(verdict__in=Grade.values, look_closely=False)
    version, labels = assignment.current_criteria(), {each: str(each.label) for each in Grade}
    line_for = partial(_confirmation, version, labels)
    groups = (rows.filter(plain)[: limits.lines], rows.exclude(plain)[: limits.left_out])
    return _summary(teacher, assignment, keys, rows, groups, line_for, version)


def to_release(
    teacher: User,
    assignment: Assignment,
    selection: Selection,
    keys: Collection[UUID] = (),
    limits: Limits = LONG_LIST,
) -> Summary:
    """Of the hand-ins with these keys or, without any, of the decided in the selection."""
    rows = selected(teacher, assignment, selection).filter(state=State.DECIDED)
    groups, version = [rows[: limits.lines]], assignment.current_criteria()
    return _summary(teacher, assignment, keys, rows, groups, _release, version)


def to_assign(teacher: User, assignment: Assignment, selection: Selection) -> list[UUID]:
    """The first of the selection that still need a marker's time."""
    done = (State.DECIDED, State.RELEASED, State.REFUSED)
    rows = selected(teacher, assignment, selection).exclude(state__in=done)
    return list(rows.values_list("pk", flat=True)[: bulk.MAX_AT_ONCE])


def _summary(
    teacher: User,
    assignment: Assignment,
    keys: Collection[UUID],
    selected_rows: QuerySet[QueueEntry],
    groups: Sequence[QuerySet[QueueEntry]],
    line_for: Callable[[Any], Line | str],
    version: CriteriaVersion,
) -> Summary:
    listed, unlisted = [list(keys)], 0
    if not keys:
        listed = [list(rows.values_list("pk", flat=True)) for rows in groups]
        unlisted = max(0, selected_rows.count() - sum(map(len, listed)))
    lines, left_out, scheme = [], [], version.scheme
    found = {_FOUND + name: finding(name, "assessment") for name in Evidence.needed_for(scheme)}
    for group in listed:
        rows = bulk.chosen(teacher, assignment, group).select_related("student", "decision")
        rows = rows.prefetch_related("decision__criteria")
        loaded: Any = rows.only(*SUMMARISED).annotate(judged_by=F("assessment__criteria"), **found)
        students = {row.student_id for row in loaded}
        days = days_late(assignment.pk, students) if scheme.late_penalty else {}
        for row in loaded:
            row.assignment, row.days_late = assignment, days.get(row.pk, 0)
            if isinstance(line := line_for(row), Line):
                lines.append(line)
            else:
                left_out.append((row, line))
    return Summary(lines, left_out, unlisted)


def _confirmation(version: CriteriaVersion, labels: Mapping[Any, str], row: Any) -> Line | str:
    if obstacle := bulk.obstacle_to_confirming(row):
        return obstacle
    if row.judged_by != version.pk:
        return _("It is being scored again.")
    proposal = propose(row.verdict, Evidence.of(row, _FOUND), version.scheme, row.days_late)
    label, seen = (
        proposal.label or labels[proposal.grade],
        Seen(row.assessment_id, None, version.pk),
    )
    return proposal.obstacle or Line(row, proposal.grade, label, seen)


def _release(row: Any) -> Line | str:
    if obstacle := bulk.obstacle_to_releasing(row, Evidence.of(row, _FOUND)):
        return obstacle
    decision = row.decision
    return Line(row, decision.grade, decision.label, Seen(row.assessment_id, row.decision_id))


def confirm(
    teacher: User, assignment: Assignment, seen: Mapping[UUID, Seen], *, and_release: bool = False
) -> bulk.Outcome:
    return _in_runs(teacher, assignment, seen, partial(bulk.confirm, and_release=and_release))


def release(teacher: User, assignment: Assignment, seen: Mapping[UUID, Seen]) -> bulk.Outcome:
    return _in_runs(teacher, assignment, seen, bulk.release)


def _in_runs(
    teacher: User,
    assignment: Assignment,
    seen: Mapping[UUID, Seen],
    act: Callable[[User, Assignment, Mapping[UUID, Seen]], bulk.Outcome],
) -> bulk.Outcome:
    keys = list(bulk.chosen(teacher, assignment, seen).values_list("pk", flat=True))
    outcome = bulk.Outcome()
    for start in range(0, len(keys), IN_ONE_TRANSACTION):
        run = {key: seen[key] for key in keys[start : start + IN_ONE_TRANSACTION]}
        with refreshed_once():
            part = act(teacher, assignment, run)
        outcome.done.extend(part.done)
        outcome.skipped.extend(part.skipped)
    return outcome
