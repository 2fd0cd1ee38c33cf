"""A rubric pasted from a spreadsheet: levels across the top, and a title in each row."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.forms.assignments.rubric_points import (
    Figure,
    Level,
    WeightedRow,
    figure_in,
    without_figure,
)
from cies_app.i18n.decimals import NUMBER, POINTS_WORD, plain

_WEIGHT = re.compile(
    r".*(weight|gewicht|poids|pond[eé]ra|权重|權重|占比|比重|比例).*"
    r"|(wt|peso|percent(age)?|share|worth|value|multiplier|factor)?\W*"
)
_POINTS = re.compile(
    r"((max(imum)?|total|possible|available|out of|points?|pts?|marks?|score)\W*)+"
    r"|分值|满分|分数|得分|配分|总分"
)
_NOTES = re.compile(r"(comments?|notes?|remarks?|feedback|description|备注|评语|说明)\W*")
_NUMBERING = re.compile(r"#|no\.?|nr\.?|序号")
_DASH = r"[-:=\u2013\u2014]"
# Such as “4 - Excellent” and “Excellent 4 pts”. In “Band 4”, the number is part of the name.
_BESIDE_A_NAME = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<figure>{NUMBER} ?{POINTS_WORD}?) ?{_DASH} ?(?P<name>\D.*)",
        rf"(?P<figure>{NUMBER} ?{POINTS_WORD}) (?P<name>\D.*)",
        rf"(?P<name>.*?[^\d\s.,-]) ?{_DASH}? ?(?P<figure>(?:{NUMBER}-)?{NUMBER} ?{POINTS_WORD})",
        rf"(?P<name>.*?[^\d\s]) ?[:=] ?(?P<figure>{NUMBER})",
    )
]


@dataclass(frozen=True)
class _Column:
    heading: str
    cells: Sequence[str]

    def is_headed(self, pattern: re.Pattern[str]) -> bool:
        name = without_figure(self.heading)[0]
        return bool(name and pattern.fullmatch(plain(name).casefold()))

    @property
    def figures(self) -> list[Figure]:
        """Empty unless every cell that is filled holds one."""
        found = [figure_in(cell) for cell in self.cells if cell]
        return [each for each in found if each] if all(found) else []


def read_table(text: str) -> list[WeightedRow]:
    title, *others = _columns(text)
    weight = _weight_among([title, *others] if title.is_headed(_WEIGHT) else others)
    title, *others = (each for each in (title, *others) if each is not weight)
    counts = [each for each in others if each.is_headed(_POINTS) and each.figures]
    levels = [e for e in others if not (e.is_headed(_POINTS) or e.is_headed(_NOTES))]
    levels = [each for each in levels if not each.is_headed(_WEIGHT)]
    if not levels or not all(each.heading for each in levels):
        raise ValidationError(_("Name each level in the table's first row, above its column."))
    # A column of points beside each level, or else one that says what the whole row is worth.
    beside = counts if len(counts) == len(levels) else []
    rows = []
    for at, cell in enumerate(title.cells):
        name, worth = without_figure(cell)
        if weight:
            worth = _weight(weight, at, name)
        elif counts and not beside and (most := figure_in(counts[0].cells[at])):
            worth = replace(most, is_points=True)
        read = [_level(each.heading, each.cells[at]) for each in levels]
        for index, column in enumerate(beside):
            read[index] = replace(read[index], points=figure_in(column.cells[at]))
        # Where only the cells have points, a row may leave a level out.
        given = [each for each in read if each.points or each.description]
        rows.append(WeightedRow(name, given if any(e.points for e in read) else read, worth))
    return rows


def _columns(text: str) -> list[_Column]:
    records = csv.reader(io.StringIO(text, newline=None), delimiter="\t")
    table = [[" ".join(cell.split()) for cell in cells] for cells in records]
    table = [cells for cells in table if any(cells)]
    # A caption above the headings.
    while table and sum(map(bool, table[0])) < 2:
        del table[0]
    width = max(map(len, table), default=0)
    header, *body = [cells + [""] * (width - len(cells)) for cells in table] or [[]]
    if body and _gives_the_levels_points(body[0]):
        pairs = zip(header, body.pop(0), strict=True)
        header = [f"{name} ({cell})" if name and figure_in(cell) else name for name, cell in pairs]
    body = [cells for cells in body if not _is_a_sum(cells)]
    columns = [_Column(name, [cells[at] for cells in body]) for at, name in enumerate(header)]
    columns = [e for e in columns if (e.heading or any(e.cells)) and not e.is_headed(_NUMBERING)]
    if not body or len(columns) < 2:
        raise ValidationError(_("Name each level in the table's first row, above its column."))
    return columns


def _gives_the_levels_points(cells: Sequence[str]) -> bool:
    is_unnamed = not cells[0] or _POINTS.fullmatch(cells[0].casefold())
    return bool(is_unnamed) and all(figure_in(cell) for cell in cells[1:] if cell)


def _is_a_sum(cells: Sequence[str]) -> bool:
    first = next(filter(None, cells))
    return bool(re.fullmatch(r"(total|sum|合计|总计|总分)( \w+)?\W*", plain(first).casefold()))


def _weight_among(columns: Sequence[_Column]) -> _Column | None:
    """By its heading, or as the only column of figures, or of percentages, in any language."""
    if named := [each for each in columns if each.is_headed(_WEIGHT)]:
        return named[0] if any(named[0].cells) else None
    numeric = [each for each in columns if each.figures and not each.is_headed(_POINTS)]
    percent = [each for each in numeric if all(figure.is_percent for figure in each.figures)]
    return next((found[0] for found in (numeric, percent) if len(found) == 1), None)


def _weight(column: _Column, at: int, title: str) -> Figure | None:
    cell = column.cells[at]
    if cell and not figure_in(cell):
        refusal = _("The weight of “%(title)s” is not a number: “%(cell)s”.")
        raise ValidationError(refusal % {"title": title[:80], "cell": cell[:30]})
    return figure_in(cell)


def _level(heading: str, cell: str) -> Level:
    """A cell's own points come before those of its column."""
    name, points = _split(heading)
    if figure := figure_in(cell):
        return Level(name, "", figure)
    description, own = _split(cell)
    # In a description, a bare number is more likely a count of something.
    if own and own.is_points:
        return Level(name, description, own)
    return Level(name, cell, points or figure_in(heading))


def _split(text: str) -> tuple[str, Figure | None]:
    name, figure = without_figure(text)
    found = (pattern.fullmatch(name[:600]) for pattern in _BESIDE_A_NAME if not figure)
    beside = next(filter(None, found), None)
    return (beside["name"], figure_in(beside["figure"])) if beside else (name, figure)
