"""A file's bytes as rows of text: xlsx, or CSV with any separator."""

import csv
import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import chardet

from grading.errors import BadInput
from grading.messages import translatable
from grading.sentences import Template
from grading.tables.cells import shown

SEPARATORS = ",;\t|"
ZIP_SIGNATURE = b"PK\x03\x04"
# Of the file, of a workbook unpacked, and of the table with every empty cell written out.
MAX_BYTES = 20 * 1024**2
# What a row counts for beside its cells, so that a small file cannot stand for millions of them.
EMPTY_ROW_BYTES, ROW_BYTES = 8, 64
MAX_COLUMNS = 1000


@dataclass(frozen=True)
class Reading:
    """One way to see a file as a table: a text cut at one separator, or a workbook's tab."""

    records: Callable[[], Iterator[list[str]]]
    separator: str = ""
    tab: str = ""


def readings_of(path: str | PathLike[str]) -> list[Reading]:
    """Each tab of a workbook, or a text cut at each separator that it may use."""
    data = _read_bytes(path)
    if data.startswith(ZIP_SIGNATURE):
        return _tabs(path, data)
    return _cuts(path, _decoded(path, data))


def read_text(path: str | PathLike[str]) -> str:
    return _decoded(path, _read_bytes(path))


def _read_bytes(path: str | PathLike[str]) -> bytes:
    try:
        refuse_too_large(path, Path(path).stat().st_size)
        return Path(path).read_bytes()
    except OSError as error:
        raise BadInput(path, f"{error.strerror}.") from error


def refuse_too_large(path: str | PathLike[str], size: int) -> None:
    if size > MAX_BYTES:
        raise BadInput(path, Template.TABLE_TOO_LARGE.fill(limit=MAX_BYTES // 1024**2))


def _decoded(path: str | PathLike[str], data: bytes) -> str:
    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_BYTES)
    if (encoding := found["encoding"]) is None:
        cause = translatable("This is not a text table. Save it as CSV (UTF-8) or xlsx.")
        raise BadInput(path, cause)
    return data.decode(encoding, "replace")


def _cuts(path: str | PathLike[str], text: str) -> list[Reading]:
    return [Reading(partial(_records, path, text, each), each) for each in SEPARATORS]


def _records(path: str | PathLike[str], text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        yield from (_cells(path, record) for record in reader)
    except csv.Error as error:
        raise BadInput(path, Template.NOT_CSV.fill(cause=error)) from error


def _cells(path: str | PathLike[str], record: Sequence[str]) -> list[str]:
    if any(record[MAX_COLUMNS:]):
        raise BadInput(path, Template.TOO_MANY_COLUMNS.fill(limit=MAX_COLUMNS))
    return [cell.strip() for cell in record[:MAX_COLUMNS]]


def _tabs(path: str | PathLike[str], data: bytes) -> list[Reading]:
    from openpyxl import load_workbook

    size = 0

    def rows_of(records: Iterable[Sequence[Any]]) -> list[list[str]]:
        """A workbook leaves out the cells before a far one, and stores a repeated text once."""
        nonlocal size
        rows: list[list[str]] = []
        empty: list[str] = []
        filled = 0
        for record in records:
            texts = ["" if c.value is None else shown(c.value, c.number_format) for c in record]
            cells = _cells(path, texts)
            size += EMPTY_ROW_BYTES + len(record) + sum(map(len, cells))
            refuse_too_large(path, size)
            while cells and not cells[-1]:
                cells.pop()
            rows.append(cells or empty)
            filled = len(rows) if cells else filled
        return rows[:filled]

    readings = []
    try:
        parts = ZipFile(file := io.BytesIO(data)).filelist
        refuse_too_large(path, sum(part.file_size for part in parts))
        # openpyxl warns of each style and extension that it leaves out.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            # Read-only, it makes no cells for a merged range.
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            for tab in book.worksheets:
                if tab.sheet_state == "visible":
                    tab.reset_dimensions()  # some programs state too few rows
                    readings.append(Reading(rows_of(tab.rows).__iter__, tab=tab.title))
    except BadInput:
        raise
    except Exception as error:  # a damaged workbook raises whatever its zip or XML does
        raise BadInput(
            path, translatable("This is not a sound xlsx workbook. Save it as xlsx or CSV.")
        ) from error
    return readings
