"""The one reader of tables as people save them. Each row is read, or left out with its cause."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from os import PathLike
from typing import NamedTuple, Self

from grading.errors import BadInput
from grading.messages import joined, translatable
from grading.sentences import Template
from grading.tables.blocks import blocks_of
from grading.tables.readings import ROW_BYTES, Reading, readings_of, refuse_too_large
from grading.tables.summaries import summary_rows
from grading.tables.vocabulary import STAND_INS, heading, meaning

MAX_ROWS_ABOVE_HEADER = 50
LONGEST_QUOTE = 80  # characters

ABOVE = translatable("It is above the table.")
SUMS_UP = translatable("It sums up other rows.")
OVERFULL = translatable("It has more cells than the header.")


@dataclass(frozen=True)
class LeftOut:
    number: int
    text: str
    cause: str

    def __str__(self) -> str:
        return f"Row {self.number} ({self.text}) is not used. {self.cause}"


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows. Cells are stripped, one for each column."""

    number: int
    cells: list[str]

    def left_out(self, cause: str) -> LeftOut:
        return LeftOut(self.number, ", ".join(filter(None, self.cells))[:LONGEST_QUOTE], cause)


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[Row]
    left_out: list[LeftOut] = field(default_factory=list)

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def columns(self, name: str) -> list[int]:
        """Those with this heading, then those whose heading means the same."""
        return _places(self.header, name)

    def column(self, name: str, usable: Callable[[list[str]], bool] = any) -> int:
        """The first of `columns` whose cells will do, so that a spare one is not in the way."""
        places = self.columns(name)
        fitting = (at for test in (usable, any) for at in places if test(self.cells(at)))
        return next(fitting, places[0])

    def has_twins(self, name: str) -> bool:
        """Whether two columns have the same heading and say different things."""
        if not self.columns(name):
            return False
        used = heading(self.header[self.column(name)])
        twins = (self.cells(at) for at, cell in enumerate(self.header) if heading(cell) == used)
        return len({tuple(cells) for cells in twins if any(cells)}) > 1

    def without(self, why: Callable[[Row], str | None]) -> Self:
        """`why` gives the cause for each row that is to be left out."""
        causes = [(row, why(row)) for row in self.rows]
        left_out = [*self.left_out, *(row.left_out(cause) for row, cause in causes if cause)]
        kept = [row for row, cause in causes if not cause]
        return replace(self, rows=kept, left_out=by_row(left_out))


class TopRow(NamedTuple):
    reading: Reading
    number: int
    cells: list[str]
    # For a table that has no header, whose columns were told by their cells.
    inferred: bool = False


def by_row(left_out: Iterable[LeftOut]) -> list[LeftOut]:
    return sorted(left_out, key=lambda row: row.number)


def read_sheet(path: str | PathLike[str], required: Sequence[str]) -> Sheet:
    """The header is the first row that names each required column."""
    header = _find_header(path, readings_of(path), required)
    sheet = sheet_under(path, header, [_places(header.cells, name)[0] for name in required])
    for row in sheet.left_out:
        if row.cause == OVERFULL:
            cause = Template.TOO_MANY_CELLS.fill(row=row.number, separator=header.reading.separator)
            raise BadInput(path, cause)
    for name in filter(sheet.has_twins, required):
        raise BadInput(path, Template.TWO_COLUMNS.fill(row=header.number, name=name))
    return sheet


def sheet_under(path: str | PathLike[str], header: TopRow, keys: Collection[int]) -> Sheet:
    """`keys` are the columns that a row cannot do without."""
    reading, names = header.reading, header.cells
    if not reading.separator:
        # A workbook's cells cannot have slipped, so those past the header are unnamed columns.
        names = _padded(names, max(len(names), *map(len, reading.records())))
    blocks = blocks_of(names, keys)
    stacks: list[list[Row]] = [[] for _ in blocks]
    left_out, size = [], 0
    headings = [heading(name) for name in names]
    for number, record in enumerate(reading.records(), 1):
        if not any(record):
            continue
        refuse_too_large(path, size := size + len(blocks) * (ROW_BYTES + len(names)))
        cells = _padded(record, len(names))
        if all(heading(cell) == name for cell, name in zip(cells, headings, strict=True)):
            continue
        if number <= header.number:
            if header.inferred or not _is_title(record, names):
                left_out.append(Row(number, record).left_out(ABOVE))
        elif any(record[len(names) :]):
            left_out.append(Row(number, record).left_out(OVERFULL))
        else:
            for block, stack in zip(blocks, stacks, strict=True):
                if any(own := cells if len(blocks) == 1 else _moved(cells, block)):
                    stack.append(Row(number, own))
    rows = [row for stack in stacks for row in stack]
    summaries = summary_rows([row.cells for row in rows])
    used = {at for block in blocks for at in block.values()}
    return Sheet(
        [name if at in used else "" for at, name in enumerate(names)],
        [row for at, row in enumerate(rows) if at not in summaries],
        by_row([*left_out, *(rows[at].left_out(SUMS_UP) for at in summaries)]),
    )


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _moved(cells: list[str], block: dict[int, int]) -> list[str]:
    moved = [""] * len(cells)
    for at, to in block.items():
        moved[to] = cells[at]
    return moved


def _is_title(cells: list[str], header: list[str]) -> bool:
    """One text above several columns, which cannot be a row of theirs."""
    return sum(map(bool, cells)) == 1 < sum(map(bool, header)) and "@" not in "".join(cells)


def _places(header: Sequence[str], name: str) -> list[int]:
    name = heading(name)
    exact = [at for at, cell in enumerate(header) if heading(cell) == name]
    kinds = STAND_INS.get(name, (name,))
    alike = [at for kind in kinds for at, cell in enumerate(header) if meaning(cell) == kind]
    return list(dict.fromkeys(exact + alike))


def top_rows(readings: list[Reading]) -> list[TopRow]:
    """Each row that could be the header."""
    return [
        TopRow(reading, number, cells)
        for reading in readings
        for number, cells in enumerate(islice(reading.records(), MAX_ROWS_ABOVE_HEADER), 1)
    ]


def best_header(
    path: str | PathLike[str], rows: list[TopRow], rank: Callable[[list[str]], int]
) -> TopRow | None:
    """The first row of the highest rank. A rank of 0 is no header."""
    headers = [row for row in rows if rank(row.cells)]
    if len(tabs := list(dict.fromkeys(row.reading.tab for row in headers))) > 1:
        raise BadInput(path, Template.TWO_TABS.fill(name=repr(tabs[0]), other=repr(tabs[1])))
    return max(headers, key=lambda row: rank(row.cells), default=None)


def _find_header(
    path: str | PathLike[str], readings: list[Reading], required: Sequence[str]
) -> TopRow:
    def missing(cells: list[str]) -> list[str]:
        return [name for name in required if not _places(cells, name)]

    def rank(cells: list[str]) -> int:
        # A title may be the name of a column, alone in its row.
        return 0 if missing(cells) else 1 + (sum(map(bool, cells)) > 1)

    candidates = top_rows(readings)
    if (best := best_header(path, candidates, rank)) is None:
        rows = [(missing(row.cells), row.number) for row in candidates]
        lacking, number = min(rows, key=lambda row: len(row[0]), default=(list(required), 0))
        cause = Template.NO_HEADER.fill(names=", ".join(lacking))
        if len(lacking) < len(required):
            cause = joined(cause, Template.NEARLY_A_HEADER.fill(row=number))
        raise BadInput(path, cause)
    return best
