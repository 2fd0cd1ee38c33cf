"""Ratings from a sheet of numbers. Each message gives the row and column of its cause."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from grading.errors import BadInput
from grading.messages import translatable
from grading.tables.sheets import Row, Sheet, heading, read_sheet
from grading.teaching.scales import describe_stray, outside

NUMBER = re.compile(r"[+-]?(\d{1,20}([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
SUMMARY = re.compile(r"(grand )?(totals?|sum|averages?|avg|means?|合计|总计|平均[分值]?)[:.]?")


@dataclass(frozen=True)
class Ratings:
    """`values` has a column for each name asked for, in that order. `rows` are the sheet's own."""

    values: np.ndarray
    rows: list[Row]
    header: list[str]


def read_ratings(path: str | PathLike[str], columns: Sequence[str], allowed: ArrayLike) -> Ratings:
    """`allowed` is the lowest and highest rating: one pair for all columns, or a pair for each."""
    sheet = read_rated_sheet(path, columns)
    values = numbers(path, sheet, [sheet.column(name) for name in columns])
    scales = np.broadcast_to(np.asarray(allowed, float), (len(columns), 2))
    refuse_strays(path, sheet, columns, values, scales)
    return Ratings(values, sheet.rows, sheet.header)


def read_rated_sheet(path: str | PathLike[str], required: Sequence[str]) -> Sheet:
    """Without the rows of totals or averages that close it."""
    sheet = read_sheet(path, required)
    rows = list(sheet.rows)
    while rows and _ends_in_a_summary(rows):
        rows.pop()
    if not rows:
        raise BadInput(path, translatable("There are no ratings below the header."))
    return Sheet(sheet.header, rows)


def _ends_in_a_summary(rows: list[Row]) -> bool:
    """“Average” may also be a rater's word, but then it is not the only one in its column."""
    at, label = next((at, cell) for at, cell in enumerate(rows[-1].cells) if cell)
    return bool(SUMMARY.fullmatch(heading(label))) and sum(r.cells[at] == label for r in rows) == 1


def numbers(path: str | PathLike[str], sheet: Sheet, places: Sequence[int]) -> np.ndarray:
    values = np.array([[number(row.cells[at]) for at in places] for row in sheet.rows])
    for row, column in np.argwhere(np.isnan(values)):
        cell = sheet.rows[row].cells[places[column]]
        where = f"Row {sheet.rows[row].number}, column {sheet.header[places[column]]}"
        raise BadInput(
            path, f"{where}: {cell!r} is not a number." if cell else f"{where} is blank."
        )
    return values


def refuse_strays(
    path: str | PathLike[str],
    sheet: Sheet,
    columns: Sequence[str],
    values: np.ndarray,
    scales: np.ndarray,
    advice: str = "",
) -> None:
    for row, at in np.argwhere(outside(values, scales)):
        stray = describe_stray(sheet.rows[row].number, columns[at], values[row, at], scales[at])
        raise BadInput(path, f"{stray} {advice}".strip())


@lru_cache(maxsize=4096)
def number(cell: str) -> float:
    """NaN for what is not a number. A comma is a decimal mark: no rating runs to thousands."""
    text = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-").removeprefix("'")
    # Rounded, since a spreadsheet's 0.1 + 0.2 is meant as 0.3.
    return round(float(text.replace(",", ".")), 12) if NUMBER.fullmatch(text) else np.nan
