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
from grading.tables.labels import LABELS
from grading.tables.sheets import Row, Sheet, heading

GRADE_COLUMNS = ("grade", "label")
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


def read_grades(file: "File[Any]", scheme: Scheme) -> list[PastGrade]:
    """The columns are `file`, `student`, `grade`, and any of the rubric's rows by its title."""
    sheet = sheets.read(file, ("file", "student"), limits.MAX_FILES)
    columns = [sheet.column("file"), sheet.column("student"), _grade_column(sheet)]
    # A class list also names those who handed nothing in.
    rows = [row for row in sheet.rows if row.cells[columns[0]] or row.cells[columns[2]]]
    if not rows:
        raise ValidationError(_("No row names a file and its grade."))
    scale = _scale_of([row.cells[columns[2]] for row in rows], scheme.scale)
    rubric_columns = [
        (part, column) for part in scheme.rubric if (column := _find(sheet, part.title)) is not None
    ]
    grades: dict[str, PastGrade] = {}
    for row in rows:
        name, student, grade = _cells(sheet, row, columns)
        level = _level(row, grade, scale.levels) if scale else None
        rubric = {
            part.key: _level(row, row.cells[column], part.levels)
            for part, column in rubric_columns
            if row.cells[column]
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
    return list(grades.values())


def path_key(name: str) -> str:
    return folded(name).replace("\\", "/").removeprefix("./")


def _find(sheet: Sheet, name: str) -> int | None:
    found = [index for index, cell in enumerate(sheet.header) if heading(cell) == heading(name)]
    if len(found) > 1:
        raise ValidationError(_("Two columns are named %(name)s.") % {"name": name})
    return found[0] if found else None


def _grade_column(sheet: Sheet) -> int:
    for name in GRADE_COLUMNS:
        if (column := _find(sheet, name)) is not None:
            return column
    raise ValidationError(_("The header needs the columns file, student and grade."))


def _cells(sheet: Sheet, row: Row, columns: Sequence[int]) -> list[str]:
    for column in columns:
        if not row.cells[column]:
            cause = _("Row %(row)d has nothing under %(column)s.")
            raise ValidationError(cause % {"row": row.number, "column": sheet.header[column]})
        if len(row.cells[column]) > limits.LONGEST_NAME:
            cause = _("Row %(row)d has a cell of more than %(most)d characters.")
            raise ValidationError(cause % {"row": row.number, "most": limits.LONGEST_NAME})
    return [row.cells[column] for column in columns]


def _scale_of(grades: Sequence[str], scale: Scale | None) -> Scale | None:
    """A column is read one way throughout, since 1 can be both the worst level and a pass."""
    words = {folded(grade) for grade in grades if grade}
    if scale is None or words <= {folded(level) for level in scale.levels}:
        return scale
    return None if words <= LABELS.keys() else scale


def _passes(scale: Scale | None, level: int) -> bool:
    return scale is not None and level >= scale.pass_from


def _level(row: Row, cell: str, levels: Sequence[str]) -> int:
    if cell in levels:
        return levels.index(cell)
    names = [folded(level) for level in levels]
    if names.count(folded(cell)) != 1:
        cause = _("Row %(row)d: “%(cell)s” is not one of %(levels)s.")
        named = {"row": row.number, "cell": cell[:LONGEST_NAME], "levels": ", ".join(levels)}
        raise ValidationError(cause % named)
    return names.index(folded(cell))


def _qualified(row: Row, cell: str) -> bool:
    if (qualified := LABELS.get(folded(cell))) is None:
        cause = _(
            "Row %(row)d: “%(cell)s” is neither qualified nor unqualified. "
            "For finer grades, first give the assignment that scale."
        )
        raise ValidationError(cause % {"row": row.number, "cell": cell[:LONGEST_NAME]})
    return bool(qualified)
