"""Ratings from a sheet. Each message gives the row and column of its cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from grading.errors import BadInput
from grading.messages import translatable
from grading.tables.cells import is_percentage
from grading.tables.sheets import Row, Sheet, read_sheet
from grading.tables.surveys import without_tool_rows
from grading.tables.vocabulary import WORD_SCALE, is_missing, is_rating_word, rating
from grading.teaching.scales import USUAL_SCALES, describe_stray, outside

NO_RATINGS = translatable("There are no ratings below the header.")
UNRATED = translatable("It has no ratings.")


@dataclass(frozen=True)
class Ratings:
    """`values` has a column for each name asked for, in that order, and NaN for a missing rating.

    `rows` are the sheet's own.
    """

    values: np.ndarray
    rows: list[Row]
    header: list[str]
    notices: list[str]  # each row that is left out, and each column with missing ratings


def read_ratings(path: str | PathLike[str], columns: Sequence[str], allowed: ArrayLike) -> Ratings:
    """`allowed` is the lowest and highest rating: one pair for all columns, or a pair for each."""
    sheet = read_rated_sheet(path, columns)
    places = [sheet.column(name) for name in columns]
    values = numbers(path, sheet, places)
    scales = np.broadcast_to(np.asarray(allowed, float), (len(columns), 2))
    for name, at, (low, high) in zip(columns, places, scales.tolist(), strict=True):
        own = implied_scale(sheet.cells(at))
        # Else 40% would pass for 0.4 of 100, and "Strongly agree" for 5 of 10.
        if own and (low, high) in USUAL_SCALES and high != own[1]:
            raise BadInput(path, f"Column {name} needs plain numbers from {low:g} to {high:g}.")
    refuse_strays(path, sheet, columns, values, scales)
    notices = [*map(str, sheet.left_out), *gap_notices(sheet, columns, values)]
    return Ratings(values, sheet.rows, sheet.header, notices)


def read_rated_sheet(path: str | PathLike[str], required: Sequence[str]) -> Sheet:
    sheet = without_tool_rows(read_sheet(path, required))
    if not sheet.rows:
        raise BadInput(path, NO_RATINGS)
    return sheet


def numbers(path: str | PathLike[str], sheet: Sheet, places: Sequence[int]) -> np.ndarray:
    values = np.array([[rating(row.cells[at]) for at in places] for row in sheet.rows])
    for row, column in np.argwhere(np.isnan(values)):
        if not is_missing(cell := sheet.rows[row].cells[places[column]]):
            where = f"Row {sheet.rows[row].number}, column {sheet.header[places[column]]}"
            raise BadInput(path, f"{where}: {cell!r} is not a number or a known rating.")
    return values


def implied_scale(cells: Sequence[str]) -> tuple[float, float] | None:
    """Words and percentages bring their scale with them."""
    if any(map(is_rating_word, distinct := set(cells))):
        return WORD_SCALE
    return (0.0, 1.0) if any(map(is_percentage, distinct)) else None


def gap_notices(sheet: Sheet, columns: Sequence[str], values: np.ndarray) -> list[str]:
    return [
        f"Column {name} has no rating in {gaps.sum()} of {len(gaps)} rows, "
        f"first in row {sheet.rows[gaps.argmax()].number}."
        for name, gaps in zip(columns, np.isnan(values).T, strict=True)
        if gaps.any()
    ]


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
