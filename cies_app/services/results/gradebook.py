"""Grades as a spreadsheet. Hidden names and verdicts stay hidden until the work is marked."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Assignment, Course, Decision, Excusal, Submission
from cies_app.services import access, audit
from cies_app.services.queue_entries.attempt_rules import HAS_THE_GRADE
from cies_app.services.results.spreadsheets import Table, exported
from cies_app.services.results.student_ids import with_student_ids
from cies_app.services.shared.names import name_for_markers
from cies_app.services.shared.text import searchable

State = Submission.State


def course_sheet(teacher: User, course: Course, kind: str) -> bytes:
    access.require(Role.TEACHER, teacher, course)
    sheet = exported(teacher, lambda: with_student_ids(course_table(teacher, course), course), kind)
    audit.record(teacher, "exported_gradebook", course)
    return sheet


def assignment_sheet(teacher: User, assignment: Assignment, kind: str) -> bytes:
    access.require(Role.TEACHER, teacher, assignment.course)
    course = assignment.course
    sheet = exported(
        teacher, lambda: with_student_ids(assignment_table(teacher, assignment), course), kind
    )
    audit.record(teacher, "exported_gradebook", assignment)
    return sheet


def _for_each_student(**which: Any) -> list[Any]:
    """At each assignment, the attempt with their released grade, or else the one that counts."""
    rows = Submission.objects.filter(HAS_THE_GRADE | Q(queue_entry__counts=True), **which)
    # Prefetched, so that each version of the criteria is read once and not once a row.
    rows = rows.select_related("queue_entry", "student", "decision").prefetch_related(
        "decision__criteria"
    )
    graded_last = sorted(rows, key=lambda each: each.state == State.RELEASED)
    return list({each.owner: each for each in graded_last}.values())


def _by_name(rows: list[list[Any]]) -> list[list[Any]]:
    return sorted(rows, key=lambda row: (searchable(row[0]), row[1] or ""))


def _cell(decision: Decision) -> Decimal | str:
    """Points are a number, unless they are out of something other than the rest of their column."""
    points, version = decision.as_given.points, decision.criteria
    if points is None or version.scheme.max_points != version.latest_scheme.max_points:
        return decision.label
    return points


def course_table(teacher: User, course: Course) -> Table:
    """A row for each student with their released grades, which stay when a student leaves."""
    students = {each.pk: each for each in access.students_of(teacher, course)}
    assignments = list(Assignment.objects.filter(course=course).order_by("created_at"))
    # Without a released grade, even an empty cell would tell whose work is being marked.
    hidden = {each.pk: _("Names hidden") for each in assignments if each.anonymous}
    cells: dict[Any, Any] = {}
    name_of = get_adapter().name_of
    for each in _for_each_student(assignment__course=course):
        if each.state == State.RELEASED:
            cells[each.owner], students[each.student_id] = _cell(each.decision), each.student
        elif each.state != State.REFUSED and each.assignment_id not in hidden:
            cells[each.owner] = _("Not released")
    rows = [
        [
            name_of(student),
            student.get_username(),
            *(cells.get((each.pk, student.pk), hidden.get(each.pk)) for each in assignments),
        ]
        for student in students.values()
    ]
    return [[_("Name"), _("Signs in as"), *(each.title for each in assignments)], *_by_name(rows)]


def assignment_table(teacher: User, assignment: Assignment) -> Table:
    """A row for each student, whether their work is released, decided, waiting or missing."""
    access.require(Role.TEACHER, teacher, assignment.course)
    submissions = _for_each_student(assignment=assignment)
    # Rows that the rubric has lost keep their column, since earlier grades were given on them.
    versions = {each.decision.criteria for each in submissions if each.decision}
    versions.add(assignment.current_criteria())
    newest_first = sorted(versions, key=lambda version: -version.number)
    titles: dict[str, str] = {}
    for row in (row for each in newest_first for row in each.scheme.rubric):
        titles.setdefault(row.id, row.title)
    handed_in_at, released_at = pgettext("the time", "Handed in"), pgettext("the time", "Released")
    in_numbers = any(each.scheme.has_numbers for each in versions)
    numbers = [_("Points"), _("Out of"), _("Late penalty")] if in_numbers else []
    header = [
        *(_("Name"), _("Signs in as"), _("State"), _("Attempt"), handed_in_at, _("Late")),
        *(_("Verdict"), _("Grade"), _("Level"), *numbers, *titles.values()),
        *(_("Graded by"), released_at, _("Reason"), _("Comment")),
    ]
    rows = [_row(each, assignment, list(titles), in_numbers) for each in submissions]
    if not assignment.anonymous:
        handed_in, name_of = {each.student_id for each in submissions}, get_adapter().name_of
        excusals = Excusal.objects.filter(assignment=assignment)
        states = dict.fromkeys(excusals.values_list("student", flat=True), _("Excused"))
        rows += [
            [name_of(student), student.get_username(), states.get(student.pk, _("Not handed in"))]
            for student in access.students_of(teacher, assignment.course)
            if student.pk not in handed_in
        ]
    return [header, *(row + [None] * (len(header) - len(row)) for row in _by_name(rows))]


def _time(time: datetime | None) -> str | None:
    return timezone.localtime(time).isoformat(" ", "minutes") if time else None


def _row(
    submission: Any, assignment: Assignment, row_ids: list[str], in_numbers: bool
) -> list[Any]:
    student = submission.student
    # A student's attempts share one code, so the name waits for the attempt that counts.
    named = not assignment.anonymous or (
        submission.state == State.RELEASED and submission.queue_entry.counts
    )
    row = [
        get_adapter().name_of(student) if named else name_for_markers(student, assignment),
        student.get_username() if named else None,
        str(submission.queue_state.label),
        submission.attempt,
        _time(submission.handed_in_at),
        _("Late") if submission.queue_entry.late else None,
        _("Verdict hidden") if submission.verdict_hidden else submission.get_verdict_display(),
    ]
    if decision := submission.decision:
        value = decision.value
        marked = {each.id: each.levels[index] for each, index in value.rubric_rows}
        row += [decision.get_grade_display(), value.level_name]
        if in_numbers:
            counted = decision.counted
            numbers = [counted.number, counted.scheme.max_score, counted.penalty or None]
            row += numbers if counted.scheme.has_numbers else [None] * len(numbers)
        row += map(marked.get, row_ids)
        row += [decision.teacher_name, _time(submission.released_at)]
        row += [decision.reason, decision.comment]
    return row
