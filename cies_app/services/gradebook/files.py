"""The gradebook as a file: a sheet of numbers, or what an LMS imports."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User, get_adapter
from cies_app.i18n.punctuation import listed
from cies_app.models import Course
from cies_app.services import access, audit
from cies_app.services.gradebook import lms_tables
from cies_app.services.gradebook.cells import Row, Standing
from cies_app.services.gradebook.rows import Gradebook, whole_gradebook
from cies_app.services.results.spreadsheets import Table, distinct, exported

StudentIds = Mapping[Any, str]


def _numbers(book: Gradebook, ids: StudentIds) -> Table:
    """A cell is a number or empty, so that a column can be summed. The notes say why."""
    adapter, heading = get_adapter(), _("%(title)s (out of %(most)s, weight %(weight)s)")
    titles = [
        heading % {"title": each.assignment.title, "most": each.out_of, "weight": each.weight}
        for each in book.columns
    ]

    def line(row: Row, *last: Any) -> list[Any]:
        student = row.student
        who = adapter.name_of(student), student.get_username(), adapter.email_of(student) or None
        return [*who, ids.get(student.pk), *(cell.number for cell in row.cells), *last]

    who = _("Name"), _("Signs in as"), _("Email"), _("Student ID")
    return [
        distinct([*who, *titles, _("Total in percent"), _("Notes")]),
        *(line(row, row.total, _notes(row)) for row in book.rows),
        *(line(row, None, _("Left the course")) for row in book.former),
    ]


def _notes(row: Row) -> str | None:
    note = _("%(title)s (%(standing)s)")
    notes = [
        note % {"title": cell.column.assignment.title, "standing": cell.standing.label}
        for cell in row.cells
        if cell.standing not in (Standing.GRADED, Standing.NOT_DUE)
    ]
    return listed(notes) or None


# For each name, what makes the table, and the kind of file.
FORMATS: dict[str, tuple[Callable[[Gradebook, StudentIds], Table], str]] = {
    "xlsx": (_numbers, "xlsx"),
    "csv": (_numbers, "csv"),
    "moodle": (lms_tables.for_moodle, "csv"),
    "canvas": (lms_tables.for_canvas, "csv"),
}


def gradebook_file(teacher: User, course: Course, name: str) -> tuple[bytes, str]:
    """The file in one of `FORMATS`, and its kind."""
    access.require(Role.TEACHER, teacher, course)
    if name not in FORMATS:
        raise Http404
    table, kind = FORMATS[name]

    def made() -> Table:
        return table(whole_gradebook(teacher, course), get_adapter().student_ids_in(course.key))

    file = exported(teacher, made, kind)
    audit.record(teacher, "exported_gradebook", course)
    return file, kind
