"""A rubric as the cells of the form's grid, best level first. Cells hold just what was typed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cies_app.forms.assignments.bands import BandEnd
from cies_app.i18n.decimals import read_points
from cies_app.i18n.punctuation import run_on
from cies_app.measures import MEASURES, Measure
from cies_app.scheme import POINTS_MADE, RubricRow, Tie
from cies_app.services.assignments.standards import MAX_ROW_LEVELS, MAX_RUBRIC_ROWS
from grading.criteria import Band
from grading.registry import BOUNDS
from grading.units import Unit

LEVELS_AT_FIRST = 3
TIES = {
    POINTS_MADE: Measure(
        gettext_lazy("The points to make"),
        Unit.PERCENT,
        gettext_lazy("percent of them made; leave the limits empty to spread the levels evenly"),
    ),
    **{name: MEASURES[name] for name in BOUNDS},
}


@dataclass
class Cell:
    name: str = ""
    points: str = ""
    description: str = ""
    low: str = ""
    high: str = ""


@dataclass
class GridRow:
    # Of the saved row that it continues, so that any new title keeps that row's marks.
    key: str = ""
    title: str = ""
    tie: str = ""
    cells: list[Cell] = field(default_factory=list)


Grid = list[GridRow]
ROW_PARTS = ("key", "title", "tie")
CELL_PARTS = tuple(each.name for each in fields(Cell))


def field_name(part: str, row: int, level: int | None = None) -> str:
    return f"row{row}_{part}" if level is None else f"row{row}_level{level}_{part}"


def as_data(grid: Grid) -> dict[str, str]:
    data: dict[str, str] = {}
    for at, row in enumerate(grid):
        data |= {field_name(part, at): getattr(row, part) for part in ROW_PARTS}
        for level, cell in enumerate(row.cells):
            data |= {field_name(part, at, level): getattr(cell, part) for part in CELL_PARTS}
    return data


def from_data(data: Mapping[str, Any]) -> Grid:
    def typed(parts: Sequence[str], *place: int) -> list[Any]:
        return [" ".join(str(data.get(field_name(part, *place), "")).split()) for part in parts]

    def cells(at: int) -> list[Cell]:
        sent = (each for each in range(MAX_ROW_LEVELS) if field_name("name", at, each) in data)
        return [Cell(*typed(CELL_PARTS, at, level)) for level in sent]

    rows = (at for at in range(MAX_RUBRIC_ROWS) if field_name("title", at) in data)
    return [replace(GridRow(*typed(ROW_PARTS, at)), cells=cells(at)) for at in rows]


def grid_of(rows: Sequence[RubricRow]) -> Grid:
    return [
        GridRow(
            row.key,
            row.title,
            row.tie.measure if row.tie else "",
            [_cell(row, level) for level in reversed(range(len(row.levels)))],
        )
        for row in rows
    ]


def _cell(row: RubricRow, level: int) -> Cell:
    points = str(row.points[level]) if row.points else ""
    cell = Cell(row.levels[level], points, row.descriptions[level] if row.descriptions else "")
    if row.tie and row.tie.bands and level:
        band, show = row.tie.bands[level - 1], _band_end(row.tie.measure).prepare_value
        cell.low, cell.high = (show(end) or "" for end in (band.low, band.high))
    return cell


def _band_end(measure: str) -> BandEnd:
    return BandEnd(TIES[measure], BOUNDS[measure].maximum if measure in BOUNDS else 1, "", "")


def rubric_of(grid: Grid) -> tuple[RubricRow, ...]:
    """Rows and levels that are left empty are left out."""
    filled = (replace(row, cells=[each for each in row.cells if each != Cell()]) for row in grid)
    return tuple(_rubric_row(row) for row in filled if row.title or row.cells)


def _rubric_row(row: GridRow) -> RubricRow:
    cells = row.cells[::-1]
    try:
        points = tuple(read_points(each.points) for each in cells if each.points)
        tie = _tie(row.tie, cells[1:]) if row.tie in TIES else None
    except ValidationError as error:
        where = _("Look at the row “%(title)s”.") % {"title": row.title[:80]}
        raise ValidationError(run_on([error.messages[0], where])) from None
    described = tuple(each.description for each in cells)
    return RubricRow(
        row.title,
        tuple(each.name for each in cells),
        described if any(described) else (),
        first_title=row.key,
        points=points,
        tie=tie,
    )


def _tie(measure: str, cells: Sequence[Cell]) -> Tie:
    read = _band_end(measure).to_python
    ends = [(read(each.low), read(each.high)) for each in cells if each.low or each.high]
    if any(low is not None and high is not None and low > high for low, high in ends):
        raise ValidationError(_("An upper limit is below its lower limit."))
    return Tie(measure, tuple(Band(*each) for each in ends))


def pasted_over(grid: Grid, rows: Sequence[RubricRow]) -> Grid:
    """A row that is pasted again under its title stays tied as it was."""
    before = {row.title.casefold(): row for row in grid}
    pasted = [replace(row, key="") for row in grid_of(rows)]
    for row in pasted:
        if (old := before.get(row.title.casefold())) and len(old.cells) == len(row.cells):
            row.key, row.tie = old.key, old.tie
            for cell, was in zip(row.cells, old.cells, strict=True):
                cell.low, cell.high = was.low, was.high
    return pasted


def edit(grid: Grid, command: str) -> str:
    """Does what a button says, such as “up 2”. Returns the name of the field to go on from."""
    verb, *numbers = command.split()[:3] or [""]
    at, level, *_rest = *(int(each) for each in numbers if each.isdecimal() and len(each) < 3), 0, 0
    if verb == "add_row" and len(grid) < MAX_RUBRIC_ROWS:
        like = grid[-1].cells if grid else [Cell()] * LEVELS_AT_FIRST
        grid.append(GridRow(cells=[Cell(each.name, each.points) for each in like]))
        return field_name("title", len(grid) - 1)
    if at >= len(grid):
        return ""
    cells = grid[at].cells
    if verb == "add_level" and len(cells) < MAX_ROW_LEVELS:
        cells.insert(level := min(level, len(cells)), Cell())
        return field_name("name", at, level)
    if verb == "remove_level" and level < len(cells):
        del cells[level]
        return field_name("name", at, min(level, len(cells) - 1))
    if verb == "remove_row":
        del grid[at]
        return field_name("title", min(at, len(grid) - 1))
    if verb == "up" and at:
        grid.insert(at - 1, grid.pop(at))
        return field_name("title", at - 1)
    return ""
