"""Which columns of a sheet to learn from, when only its target is named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from os import PathLike

import numpy as np

from grading.errors import BadInput
from grading.tables.sheets import Sheet, heading
from grading.teaching.scales import MAX_VALUES_OF_A_RATING, find_scales
from grading.teaching.table import number, numbers, read_rated_sheet, refuse_strays

IDENTIFIER = re.compile(
    r"(.* )?id|.*(序号|编号|学号|工号)|#|index|unnamed: \d+|year|date|timestamp"
    r"|((row|serial|student|teacher|course|class|rater|respondent|response) ?)?"
    r"(id|no\.?|nr\.?|num|number)|row"
)
# These may as well head a rating, so they mark an identifier only off the ratings' scale.
GROUP = re.compile(
    r"teacher|instr(uctor)?|student|course|class|rater|respondent|term|semester|(.* )?code"
)
# Fewer numbers than this, as a share of the cells that are not blank, make a column of text.
MIN_NUMBERS = 0.5
MIN_DISTINCT_IN_AN_IDENTIFIER = 0.9
ADVICE = "Correct it, or use --scale or --leave-out."


@dataclass(frozen=True)
class TrainingSheet:
    columns: list[str]
    ratings: np.ndarray
    overall: np.ndarray
    scales: np.ndarray
    notices: list[str]  # each column that is left out, or that stands apart from the others


def read_training_sheet(
    path: str | PathLike[str],
    target: str,
    *,
    scale: Sequence[float] | None = None,
    leave_out: Sequence[str] = (),
) -> TrainingSheet:
    """`scale` is the lowest and highest rating; without it, the ratings show their own."""
    sheet = read_rated_sheet(path, [target, *leave_out])
    goal = sheet.column(target)
    unwanted = {goal, *(sheet.column(name) for name in leave_out)}
    places, notices = _rating_columns(sheet, unwanted)
    if not places:
        raise BadInput(path, f"There is no column of ratings besides {target}.")
    _refuse_twins(path, sheet, places)

    names = [sheet.header[at] for at in (*places, goal)]
    values = numbers(path, sheet, [*places, goal])
    scales = find_scales(values)
    kinds, counts = np.unique(scales, axis=0, return_counts=True)
    usual = (scales == kinds[counts.argmax()]).all(axis=1)
    kept = np.ones(len(names), bool)
    for at, name in enumerate(names[:-1]):
        names_a_group = GROUP.fullmatch(heading(name))
        if names_a_group and not usual[at]:
            kept[at] = False
            notices.append(f"Left out column {name}: it says whom or what the row is about.")
        elif names_a_group:
            notices.append(f"Column {name} is used as a rating. If it is none, use --leave-out.")
        elif not usual[at] and scale is None:
            notices.append(f"Column {name} is used, though it is not on the others' scale.")
    if scale is not None:
        # The overall rating may be on a scale of its own, such as a mark out of 100.
        on_it = usual[-1] and counts.max() > 1
        scales[: None if on_it else -1] = scale
    names, values, scales = list(compress(names, kept)), values[:, kept], scales[kept]
    refuse_strays(path, sheet, names, values, scales, ADVICE)
    return TrainingSheet(names[:-1], values[:, :-1], values[:, -1], scales[:-1], notices)


def _rating_columns(sheet: Sheet, unwanted: set[int]) -> tuple[list[int], list[str]]:
    places, notices = [], []
    for at, name in enumerate(sheet.header):
        cells = [row.cells[at] for row in sheet.rows if row.cells[at]]
        if at in unwanted or not (name or cells):
            continue
        if reason := _why_not_ratings(name, cells):
            notices.append(f"Left out column {name or at + 1}: {reason}.")
        else:
            places.append(at)
    # In the order of their names, so that moving a column does not change the model.
    return sorted(places, key=lambda at: _in_order(sheet.header[at])), notices


def _in_order(name: str) -> str:
    """Q2 comes before Q10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), heading(name))


def _why_not_ratings(name: str, cells: list[str]) -> str | None:
    found = np.array([number(cell) for cell in cells])
    found = found[~np.isnan(found)]
    if not cells:
        return "it is empty"
    if len(found) < MIN_NUMBERS * len(cells):
        return "it holds text"
    if not name:
        return "it has no name"
    distinct = len(np.unique(found)) >= MIN_DISTINCT_IN_AN_IDENTIFIER * len(found)
    counts_rows = distinct and len(found) > MAX_VALUES_OF_A_RATING and not (found % 1).any()
    if counts_rows or IDENTIFIER.fullmatch(heading(name)):
        return "it numbers or identifies the rows"
    return None


def _refuse_twins(path: str | PathLike[str], sheet: Sheet, places: list[int]) -> None:
    headings = [heading(name) for name in sheet.header]
    for at in places:
        if headings.count(headings[at]) > 1:
            raise BadInput(path, f"The header has two columns named {sheet.header[at]}.")
