"""A sheet's rows that each give a recording, its student and its grade."""

from collections.abc import Collection
from typing import NamedTuple

from grading.messages import translatable
from grading.tables.cells import ROUNDED
from grading.tables.sheets import Row, Sheet
from grading.tables.vocabulary import grade_key, is_missing

NO_FILE = translatable("It names no file.")
NO_GRADE = translatable("It has no grade.")


class Columns(NamedTuple):
    file: int
    student: int
    grade: int


def graded_files(sheet: Sheet, grade: str, known: Collection[str]) -> tuple[Sheet, Columns]:
    """Without those who handed nothing in or have no grade yet. `known` is by `grade_key`."""

    def lacks_grade(cell: str) -> bool:
        return is_missing(cell) and grade_key(cell) not in known

    def holds_grades(cells: list[str]) -> bool:
        given = [grade_key(cell) in known for cell in cells if not lacks_grade(cell)]
        return sum(given) > len(given) / 2

    def why(row: Row) -> str | None:
        if is_missing(row.cells[file_at]):
            return NO_FILE
        return NO_GRADE if lacks_grade(row.cells[grade_at]) else None

    file_at, grade_at = sheet.column("file"), sheet.column(grade, holds_grades)
    sheet = sheet.without(why)
    student_at = sheet.column("student", lambda cells: all(map(names_a_student, cells)))
    return sheet, Columns(file_at, student_at, grade_at)


def names_a_student(cell: str) -> bool:
    """A dash or a rounded ID would make one student of many. Na and Nan are given names."""
    return cell in ("Na", "Nan") or not (is_missing(cell) or ROUNDED.fullmatch(cell))
