"""Tables as people save them: xlsx or any separator, a title above the header, empty rows."""

import csv
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from grading.code_pages import text_of
from grading.errors import BadInput
from grading.messages import joined, translatable
from grading.sentences import Template

SEPARATORS = ",;\t|"
ZIP_SIGNATURE = b"PK\x03\x04"
MOST_BYTES = 200 * 1024**2
MOST_ROWS_ABOVE_HEADER = 50


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows. Cells are stripped, one for each column."""

    number: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[Row]

    def column(self, name: str) -> int:
        return [heading(cell) for cell in self.header].index(heading(name))


def heading(name: str) -> str:
    """A column's name without what people vary in it."""
    return " ".join(name.replace("_", " ").casefold().split())


@dataclass(frozen=True)
class Reading:
    """One way to see a file as a table: a text cut at one separator, or a workbook's tab."""

    records: Callable[[], Iterator[list[str]]]
    separator: str = ""
    tab: str = ""


class TopRow(NamedTuple):
    reading: Reading
    number: int
    cells: list[str]


def readings_of(path: str | PathLike[str]) -> list[Reading]:
    """Each tab of a workbook, or a text cut at each separator that it may use."""
    data = _read_bytes(path)
    return _tabs(path, data) if data.startswith(ZIP_SIGNATURE) else _cuts(path, data)


def read_sheet(path: str | PathLike[str], required: Sequence[str]) -> Sheet:
    """The header is the first row that names each required column."""
    readings = readings_of(path)
    try:
        reading, number, header = _find_header(path, readings, required)
        rows = []
        for at, cells in enumerate(reading.records(), 1):
            if at <= number or not any(cells) or cells == header:
                continue
            if reading.separator and any(cells[len(header) :]):
                cause = Template.TOO_MANY_CELLS.fill(row=at, separator=reading.separator)
                raise BadInput(path, cause)
            if any(cells := (cells + [""] * len(header))[: len(header)]):
                rows.append(Row(at, cells))
    except csv.Error as error:
        raise BadInput(path, Template.NOT_CSV.fill(cause=error)) from error
    return Sheet(header, rows)


def _read_bytes(path: str | PathLike[str]) -> bytes:
    try:
        _refuse_too_large(path, Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise BadInput(path, f"{error.strerror}.") from error


def _refuse_too_large(path: str | PathLike[str], size: int) -> None:
    if size > MOST_BYTES:
        raise BadInput(path, Template.TABLE_TOO_LARGE.fill(limit=MOST_BYTES // 1024**2))


def _cuts(path: str | PathLike[str], data: bytes) -> list[Reading]:
    if (decoded := text_of(data)) is None:
        cause = translatable(
            "This is not a text table, or its encoding is unclear. Save it as CSV (UTF-8) or xlsx."
        )
        raise BadInput(path, cause)
    return [Reading(partial(_records, decoded, each), each) for each in SEPARATORS]


def _records(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    return ([cell.strip() for cell in record] for record in reader)


def _tabs(path: str | PathLike[str], data: bytes) -> list[Reading]:
    from openpyxl import load_workbook

    readings = []
    try:
        _refuse_too_large(path, sum(part.file_size for part in ZipFile(io.BytesIO(data)).filelist))
        # openpyxl warns of each style and extension that it leaves out.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            for tab in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                if tab.sheet_state == "visible":
                    tab.reset_dimensions()  # some programs state too few rows
                    rows = [
                        ["" if cell is None else str(cell).strip() for cell in row]
                        for row in tab.values
                    ]
                    readings.append(Reading(rows.__iter__, tab=tab.title))
    except BadInput:
        raise
    except Exception as error:  # a damaged workbook raises whatever its zip or XML does
        raise BadInput(
            path, translatable("This is not a sound xlsx workbook. Save it as xlsx or CSV.")
        ) from error
    return readings


def top_rows(readings: list[Reading]) -> list[TopRow]:
    """Each row that could be the header."""
    return [
        TopRow(reading, number, cells)
        for reading in readings
        for number, cells in enumerate(islice(reading.records(), MOST_ROWS_ABOVE_HEADER), 1)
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
        headings = {heading(cell) for cell in cells}
        return [name for name in required if heading(name) not in headings]

    def rank(cells: list[str]) -> int:
        # A title may be the name of a column, alone in its row.
        return 0 if missing(cells) else 1 + (sum(map(bool, cells)) > 1)

    candidates = top_rows(readings)
    if (best := best_header(path, candidates, rank)) is None:
        rows = [(missing(cells), number) for _, number, cells in candidates]
        lacking, number = min(rows, key=lambda row: len(row[0]), default=(list(required), 0))
        cause = Template.NO_HEADER.fill(names=", ".join(lacking))
        if len(lacking) < len(required):
            cause = joined(cause, Template.NEARLY_A_HEADER.fill(row=number))
        raise BadInput(path, cause)
    for name in required:
        if [heading(cell) for cell in best.cells].count(heading(name)) > 1:
            raise BadInput(path, Template.TWO_COLUMNS.fill(row=best.number, name=name))
    return best
