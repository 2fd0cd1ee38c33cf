"""Tables as people save them: xlsx or any separator, a title above the header, empty rows."""

import csv
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import chardet

from grading.errors import BadInput
from grading.messages import joined, translatable
from grading.sentences import Template

SEPARATORS = ",;\t|"
ZIP_SIGNATURE = b"PK\x03\x04"
# Of the file, of a workbook unpacked, and of the table with every empty cell written out.
MAX_BYTES = 20 * 1024**2
# What a row counts for beside its cells, so that a small file cannot stand for millions of them.
EMPTY_ROW_BYTES, ROW_BYTES = 8, 64
MAX_COLUMNS = 1000
MAX_ROWS_ABOVE_HEADER = 50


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
                _refuse_too_large(path, len(rows) * (ROW_BYTES + len(header)))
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
    if size > MAX_BYTES:
        raise BadInput(path, Template.TABLE_TOO_LARGE.fill(limit=MAX_BYTES // 1024**2))


def _cuts(path: str | PathLike[str], data: bytes) -> list[Reading]:
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_BYTES)
    if (encoding := found["encoding"]) is None:
        cause = translatable("This is not a text table. Save it as CSV (UTF-8) or xlsx.")
        raise BadInput(path, cause)
    text = data.decode(encoding, "replace")
    return [Reading(partial(_records, path, text, each), each) for each in SEPARATORS]


def _records(path: str | PathLike[str], text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    return (_cells(path, record) for record in reader)


def _cells(path: str | PathLike[str], record: Sequence[object]) -> list[str]:
    if any(record[MAX_COLUMNS:]):
        raise BadInput(path, Template.TOO_MANY_COLUMNS.fill(limit=MAX_COLUMNS))
    return ["" if cell is None else str(cell).strip() for cell in record[:MAX_COLUMNS]]


def _tabs(path: str | PathLike[str], data: bytes) -> list[Reading]:
    from openpyxl import load_workbook

    size = 0

    def rows_of(records: Iterable[Sequence[object]]) -> list[list[str]]:
        """A workbook leaves out the cells before a far one, and stores a repeated text once."""
        nonlocal size
        rows: list[list[str]] = []
        empty: list[str] = []
        filled = 0
        for record in records:
            cells = _cells(path, record) if record else empty
            size += EMPTY_ROW_BYTES + len(record) + sum(map(len, cells))
            _refuse_too_large(path, size)
            while cells and not cells[-1]:
                cells.pop()
            rows.append(cells or empty)
            filled = len(rows) if cells else filled
        return rows[:filled]

    readings = []
    try:
        parts = ZipFile(file := io.BytesIO(data)).filelist
        _refuse_too_large(path, sum(part.file_size for part in parts))
        # openpyxl warns of each style and extension that it leaves out.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            # Read-only, it makes no cells for a merged range.
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            for tab in book.worksheets:
                if tab.sheet_state == "visible":
                    tab.reset_dimensions()  # some programs state too few rows
                    readings.append(Reading(rows_of(tab.values).__iter__, tab=tab.title))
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
