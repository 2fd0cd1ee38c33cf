"""Reading past ratings from a spreadsheet. A cell that could mean two things is an error."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cies_app.models import Group
from cies_app.models.teaching import Rating
from cies_app.services.shared import sheets
from cies_app.services.teaching_evaluation.rating import OVERALL
from cies_app.services.teaching_evaluation.scale import LEVELS
from grading.tables.cells import folded, is_percentage
from grading.tables.sheets import LeftOut, Row, Sheet
from grading.tables.vocabulary import heading, is_missing, is_rating_word, rating
from grading.teaching.table import UNRATED, read_rated_sheet

MAX_ROWS = 5000
MAX_FAULTS_SHOWN = 10
LONGEST_NAME = 255
OPTIONAL_COLUMNS = ("course", "teacher", "role", OVERALL)
CHINESE_ROLES = {"专家": "expert", "督导": "expert", "同行": "peer", "学生": "student"}


class Scale(TextChoices):
    LEVELS = "levels", _("1, 0.7, 0.5, 0.3, 0.1")
    POINTS = "points", _("5, 4, 3, 2, 1 (5 is best)")


STEPS: Mapping[str, Sequence[float]] = {Scale.LEVELS: LEVELS, Scale.POINTS: (1, 2, 3, 4, 5)}


@dataclass(frozen=True)
class PastRating:
    row: int
    course: str
    teacher: str
    group: str
    rating: Rating


@dataclass(frozen=True)
class PastSheet:
    ratings: list[PastRating]
    unused_columns: list[str]
    unused_rows: list[LeftOut]


def fault_at(row: int, column: str, cause: str) -> str:
    place = gettext("Row %(row)d, column %(column)s:") % {"row": row, "column": column}
    return f"{place} {cause}"


def read_past_ratings(content: bytes, codes: Sequence[str], scale: str, group: str) -> PastSheet:
    """`group` is for rows that name no role."""
    with sheets.on_disk(content) as path:
        sheet = read_rated_sheet(path, codes)
    if len(sheet.rows) > MAX_ROWS:
        message = gettext("The sheet has %(count)d rows of ratings, and the limit is %(most)d.")
        raise ValidationError(message % {"count": len(sheet.rows), "most": MAX_ROWS})
    places = {name: sheet.column(name) for name in (*codes, *_optional_columns(sheet))}

    def why_unused(row: Row) -> str | None:
        return UNRATED if all(is_missing(row.cells[places[code]]) for code in codes) else None

    sheet = sheet.without(why_unused)
    ratings: list[PastRating] = []
    faults: list[str] = []
    for row in sheet.rows:
        cells = {name: " ".join(row.cells[place].split()) for name, place in places.items()}
        reader = _RowReader(row.number, cells, scale, faults)
        levels = [reader.level(code) for code in codes]
        given = (levels, reader.overall())
        ratings.append(PastRating(row.number, *reader.subject(), reader.group(group), given))
        if len(faults) >= MAX_FAULTS_SHOWN:
            break
    if faults:
        raise ValidationError(faults[:MAX_FAULTS_SHOWN])
    if not any(each.teacher or each.rating[1] is not None for each in ratings):
        raise ValidationError(
            gettext(
                "These ratings would make no report and train no model. Add the columns “course” "
                "and “teacher”, or “overall”, under just those names."
            )
        )
    used = set(places.values())
    unused = [name for place, name in enumerate(sheet.header) if name and place not in used]
    return PastSheet(ratings, unused, sheets.in_own_language(sheet.left_out))


def _optional_columns(sheet: Sheet) -> list[str]:
    found = [name for name in OPTIONAL_COLUMNS if sheet.columns(name)]
    for name in filter(sheet.has_twins, found):
        raise ValidationError(gettext("Two columns are named %(name)s.") % {"name": name})
    if {"course", "teacher"} <= {*found}:
        return found
    # A report needs both, so "Instructor" alone is a spare column.
    spare = {"course", "teacher"} - set(map(heading, sheet.header))
    return [name for name in found if name not in spare]


@dataclass(frozen=True)
class _RowReader:
    row: int
    cells: dict[str, str]
    scale: str
    faults: list[str]

    def level(self, column: str) -> float | None:
        if is_missing(self.cells[column]):
            return None
        steps, value = self._read(column)
        if value in steps:
            return LEVELS[steps.index(value)]
        self._fault(column, gettext("“%(cell)s” is not one of %(scale)s."))
        return nan

    def overall(self) -> float | None:
        """May lie between two levels, as a committee's mean does."""
        if is_missing(self.cells.get(OVERALL, "")):
            return None
        steps, value = self._read(OVERALL)
        if not steps[0] <= value <= steps[-1]:
            self._fault(OVERALL, gettext("“%(cell)s” is outside the scale %(scale)s."))
        return float(np.interp(value, steps, LEVELS))

    def subject(self) -> tuple[str, str]:
        names = {column: self.cells.get(column, "") for column in ("course", "teacher")}
        for column, name in names.items():
            if any(names.values()) and not (
                0 < len(name) <= LONGEST_NAME and "\0" not in name  # PostgreSQL refuses a NUL.
            ):
                self._fault(column, gettext("“%(cell)s” cannot be used as a name."))
        return names["course"], names["teacher"]

    def group(self, default: str) -> str:
        cell = folded(self.cells.get("role", ""))
        role = default if is_missing(cell) else CHINESE_ROLES.get(cell, cell.removesuffix("s"))
        if role not in Group.values:
            self._fault("role", gettext("“%(cell)s” is not expert, peer or student."))
        return role

    def _read(self, column: str) -> tuple[Sequence[float], float]:
        """Words have their own five steps, and a percentage is of the scale's best."""
        cell = self.cells[column]
        steps = STEPS[Scale.POINTS if is_rating_word(cell) else self.scale]
        return steps, round(rating(cell) * (steps[-1] if is_percentage(cell) else 1), 12)

    def _fault(self, column: str, cause: str) -> None:
        if cell := self.cells.get(column):
            cause %= {"cell": cell[:40], "scale": Scale(self.scale).label}
        else:
            cause = gettext("it is empty.")
        self.faults.append(fault_at(self.row, column, cause))
