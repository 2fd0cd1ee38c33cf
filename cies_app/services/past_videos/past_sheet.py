"""Last term's grades, read from a sheet by an assignment's scale and rubric."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from cies_app.grade_value import GradeValue
from cies_app.scheme import Scale, Scheme
from cies_app.services.imports import limits
from cies_app.services.shared import sheets
from cies_app.services.shared.text import folded
from grading.tables.graded_files import Columns, graded_files, names_a_student
from grading.tables.sheets import LeftOut, Row, Sheet
from grading.tables.vocabulary import VERDICTS, grade_key, heading, is_missing

LONGEST_NAME = 200


@dataclass(frozen=True)
class PastGrade:
    row: int
    file: str
    student_name: str
    qualified: bool
    levels: dict[str, tuple[int, int]]
    level_name: str

    @property
    def said(self) -> tuple[Any, ...]:
        """Two rows about one video must agree in this."""
        return self.student_name, self.qualified, self.levels


def read_grades(file: "File[Any]", scheme: Scheme) -> tuple[list[PastGrade], list[LeftOut]]:
    """The columns are `file`, `student`, `grade`, and any of the rubric's rows by its title."""
    sheet = sheets.read(file, ("file", "student"), limits.MAX_FILES)
    if not sheet.columns("grade"):
        raise ValidationError(_("The header needs the columns file, student and grade."))
    _refuse_twins(sheet, "grade")
    known = {*VERDICTS, *map(grade_key, scheme.scale.levels if scheme.scale else ())}
    sheet, columns = graded_files(sheet, "grade", known)
    if not sheet.rows:
        raise ValidationError(_("No row names a file and its grade."))
    scale = _scale_of(sheet.cells(columns.grade), scheme.scale)
    rubric_columns = [
        (part, column) for part in scheme.rubric if (column := _find(sheet, part.title)) is not None
    ]
    grades: dict[str, PastGrade] = {}
    for row in sheet.rows:
        name, student, grade = _cells(sheet, row, columns)
        level = _level(row, grade, scale.levels) if scale else None
        rubric = {
            part.key: _level(row, row.cells[column], part.levels)
            for part, column in rubric_columns
            if row.cells[column] in part.levels or not is_missing(row.cells[column])
        }
        value = GradeValue(level=level, rubric=rubric, scheme=scheme)
        read = PastGrade(
            row=row.number,
            file=name,
            student_name=folded(student)[:LONGEST_NAME],
            qualified=_qualified(row, grade) if level is None else _passes(scale, level),
            levels=value.by_key,
            level_name=value.level_name,
        )
        first = grades.setdefault(path_key(name), read)
        if first.said != read.said:
            cause = _("Rows %(first)d and %(row)d disagree about “%(file)s”.")
            raise ValidationError(cause % {"first": first.row, "row": row.number, "file": name})
    return list(grades.values()), sheets.in_own_language(sheet.left_out)


def path_key(name: str) -> str:
    return folded(name).replace("\\", "/").removeprefix("./")


def _find(sheet: Sheet, title: str) -> int | None:
    """Only by the title itself: a rubric row named Overall is not any column that means so."""
    if heading(title) not in map(heading, sheet.header):
        return None
    _refuse_twins(sheet, title)
    return sheet.column(title)


def _refuse_twins(sheet: Sheet, name: str) -> None:
    if sheet.has_twins(name):
        raise ValidationError(_("Two columns are named %(name)s.") % {"name": name})


def _cells(sheet: Sheet, row: Row, columns: Columns) -> list[str]:
    if not names_a_student(student := row.cells[columns.student]):
        cause = _("Row %(row)d has nothing under %(column)s.")
        if student:
            cause = _("Row %(row)d: “%(cell)s” under %(column)s names no student.")
        named = {"row": row.number, "cell": student[:LONGEST_NAME]}
        raise ValidationError(cause % {**named, "column": sheet.header[columns.student]})
    for column in columns:
        if len(row.cells[column]) > limits.LONGEST_NAME:
            cause = _("Row %(row)d has a cell of more than %(most)d characters.")
            raise ValidationError(cause % {"row": row.number, "most": limits.LONGEST_NAME})
    return [row.cells[column] for column in columns]


def _scale_of(grades: Sequence[str], scale: Scale | None) -> Scale | None:
    """A column is read one way throughout, since 1 can be both the worst level and a pass."""
    words = set(map(grade_key, grades))
    if scale is None or words <= set(map(grade_key, scale.levels)):
        return scale
    return None if words <= VERDICTS.keys() else scale


def _passes(scale: Scale | None, level: int) -> bool:
    return scale is not None and level >= scale.pass_from


def _level(row: Row, cell: str, levels: Sequence[str]) -> int:
    if cell in levels:
        return levels.index(cell)
    names = [grade_key(level) for level in levels]
    if names.count(grade_key(cell)) != 1:
        cause = _("Row %(row)d: “%(cell)s” is not one of %(levels)s.")
        named = {"row": row.number, "cell": cell[:LONGEST_NAME], "levels": ", ".join(levels)}
        raise ValidationError(cause % named)
    return names.index(grade_key(cell))


def _qualified(row: Row, cell: str) -> bool:
    if (qualified := VERDICTS.get(grade_key(cell))) is None:
        cause = _(
            "Row %(row)d: “%(cell)s” is neither qualified nor unqualified. "
            "For finer grades, first give the assignment that scale."
        )
        raise ValidationError(cause % {"row": row.number, "cell": cell[:LONGEST_NAME]})
    return bool(qualified)
