"""The gradebook in the forms that Moodle and Canvas import. Their headings stay in English.

Their readers are Moodle's grade/import/csv/classes/load_data.php and Canvas's
lib/gradebook_importer.rb.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from cies_app.adapter import User, get_adapter
from cies_app.services.gradebook.cells import Cell, Standing
from cies_app.services.gradebook.rows import Gradebook
from cies_app.services.results.spreadsheets import Table, distinct

MOODLE_NO_GRADE = "-"
CANVAS_EXCUSED = "EX"
CANVAS_STUDENT = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# Canvas passes over a column, or misreads a student's row, that holds these words as written here.
CANVAS_KEYWORDS = re.compile("(?:Current|Final|Override) (?:Score|Points|Grade)|Points Possible")


def _with_grades(book: Gradebook) -> list[int]:
    """The places of the columns that hold a number. An empty one could only erase grades."""
    return [
        at
        for at in range(len(book.columns))
        if any(row.cells[at].number is not None for row in book.rows)
    ]


def for_moodle(book: Gradebook, ids: Mapping[Any, str]) -> Table:
    """In percent, since an item that the import makes is out of 100."""
    places, email_of = _with_grades(book), get_adapter().email_of

    def keys_of(student: User) -> list[str]:
        # Where the matched cell is empty, Moodle gives the grades to the student in the row above.
        login = str(student.get_username())
        return [email_of(student) or login, ids.get(student.pk) or login, login]

    def grade(cell: Cell) -> Any:
        return MOODLE_NO_GRADE if (percent := cell.percent) is None else percent

    titles = [book.columns[at].assignment.title for at in places]
    return [
        distinct(["Email address", "ID number", "Username", *titles]),
        *([*keys_of(row.student), *(grade(row.cells[at]) for at in places)] for row in book.rows),
    ]


def for_canvas(book: Gradebook, ids: Mapping[Any, str]) -> Table:
    """Canvas looks for a student by their ID, then by their sign-in name, and then by name."""
    places, name_of = _with_grades(book), get_adapter().name_of
    names = Counter(name_of(row.student) for row in book.rows)

    def keys_of(student: User) -> list[str | None]:
        name, login = name_of(student), str(student.get_username())
        # By name alone, Canvas would give the grades of two namesakes to the first.
        unique = name if names[name] == 1 else f"{name} ({login})"
        return [_without_keywords(unique), None, ids.get(student.pk), login, None]

    def grade(cell: Cell) -> Any:
        return CANVAS_EXCUSED if cell.standing == Standing.EXCUSED else cell.number

    columns = [book.columns[at] for at in places]
    return [
        distinct([*CANVAS_STUDENT, *(_without_keywords(c.assignment.title) for c in columns)]),
        ["Points Possible", *[None] * (len(CANVAS_STUDENT) - 1), *(c.out_of for c in columns)],
        *([*keys_of(row.student), *(grade(row.cells[at]) for at in places)] for row in book.rows),
    ]


def _without_keywords(text: str) -> str:
    return CANVAS_KEYWORDS.sub(lambda found: found[0].capitalize(), text)
