"""Grades as a spreadsheet. It shows no more than the pages do of hidden names and verdicts."""

from datetime import datetime
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from cies_app.adapter import Role, User, get_adapter
from cies_app.models import Assignment, Course, Submission
from cies_app.services import access, audit
from cies_app.services.names import name_for_markers
from cies_app.services.queues.standing_rows import folded
from cies_app.services.results.spreadsheets import Table, exported

State = Submission.State


def course_sheet(teacher: User, course: Course, kind: str) -> bytes:
    access.require(Role.TEACHER, teacher, course)
    sheet = exported(teacher, partial(course_table, teacher, course), kind)
    audit.record(teacher, "exported_gradebook", course)
    return sheet


def assignment_sheet(teacher: User, assignment: Assignment, kind: str) -> bytes:
    access.require(Role.TEACHER, teacher, assignment.course)
    sheet = exported(teacher, partial(assignment_table, teacher, assignment), kind)
    audit.record(teacher, "exported_gradebook", assignment)
    return sheet


def _counting(**which: Any) -> QuerySet[Submission]:
    # Prefetched, so that each version of the criteria is read once and not once a row.
    rows = Submission.objects.filter(standing__counts=True, **which)
    return rows.select_related("standing", "student", "decision").prefetch_related(
        "decision__criteria"
    )


def _by_name(rows: list[list[Any]]) -> list[list[Any]]:
    return sorted(rows, key=lambda row: (folded(row[0]), row[1] or ""))


def course_table(teacher: User, course: Course) -> Table:
    """A row for each student, with the released grade of the attempt that counts."""
    students, name_of = access.students_of(teacher, course), get_adapter().name_of
    assignments = list(Assignment.objects.filter(course=course).order_by("created_at"))
    cells = {}
    for each in _counting(assignment__course=course, assignment__anonymous=False):
        if each.state == State.RELEASED and each.decision:
            cells[each.owner] = each.decision.label
        elif each.state != State.REFUSED:
            cells[each.owner] = _("Not released")
    hidden = _("Names hidden")
    rows = [
        [
            name_of(student),
            student.get_username(),
            *(
                hidden if each.anonymous else cells.get((each.pk, student.pk))
                for each in assignments
            ),
        ]
        for student in students
    ]
    return [[_("Name"), _("Signs in as"), *(each.title for each in assignments)], *_by_name(rows)]


def assignment_table(teacher: User, assignment: Assignment) -> Table:
    """A row for each attempt that counts, decided or not, and for each student without one."""
    access.require(Role.TEACHER, teacher, assignment.course)
    submissions = list(_counting(assignment=assignment))
    # Rows that the rubric has lost keep their column, since earlier grades were given on them.
    versions = {each.decision.criteria for each in submissions if each.decision}
    versions.add(assignment.current_criteria())
    newest_first = sorted(versions, key=lambda version: -version.number)
    titles: dict[str, str] = {}
    for row in (row for each in newest_first for row in each.scheme.rubric):
        titles.setdefault(row.id, row.title)
    handed_in_at, released_at = pgettext("the time", "Handed in"), pgettext("the time", "Released")
    header = [
        *(_("Name"), _("Signs in as"), _("State"), _("Attempt"), handed_in_at, _("Late")),
        *(_("Verdict"), _("Grade"), _("Level"), *titles.values(), _("Graded by"), released_at),
        *(_("Reason"), _("Comment")),
    ]
    rows = [_row(each, assignment, list(titles)) for each in submissions]
    if not assignment.anonymous:
        handed_in, name_of = {each.student_id for each in submissions}, get_adapter().name_of
        rows += [
            [name_of(student), student.get_username(), _("Not handed in")]
            for student in access.students_of(teacher, assignment.course)
            if student.pk not in handed_in
        ]
    return [header, *(row + [None] * (len(header) - len(row)) for row in _by_name(rows))]


def _time(time: datetime | None) -> str | None:
    return timezone.localtime(time).isoformat(" ", "minutes") if time else None


def _row(submission: Any, assignment: Assignment, row_ids: list[str]) -> list[Any]:
    row = [
        name_for_markers(submission.student, assignment),
        None if assignment.anonymous else submission.student.get_username(),
        submission.get_state_display(),
        submission.attempt,
        _time(submission.handed_in_at),
        _("Late") if submission.standing.late else None,
        _("Blind") if submission.verdict_hidden else submission.get_verdict_display(),
    ]
    if decision := submission.decision:
        value = decision.value
        marked = {each.id: each.levels[index] for each, index in value.rubric_rows}
        row += [decision.get_grade_display(), value.level_name, *map(marked.get, row_ids)]
        row += [decision.teacher_name, _time(submission.released_at)]
        row += [decision.reason, decision.comment]
    return row
