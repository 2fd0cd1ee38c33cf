"""Which columns of a sheet to learn from, when only its target is named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from os import PathLike

import numpy as np

from grading.errors import BadInput
from grading.tables.sheets import Row, Sheet
from grading.tables.surveys import tool_columns
from grading.tables.vocabulary import heading, is_missing, rating
from grading.teaching.scales import MAX_VALUES_OF_A_RATING, find_scales
from grading.teaching.table import (
    NO_RATINGS,
    UNRATED,
    gap_notices,
    implied_scale,
    numbers,
    read_rated_sheet,
    refuse_strays,
)

IDENTIFIER = re.compile(
    r"(.* )?id|.*(序号|编号|学号|工号)|#|index|unnamed: \d+|year|date|timestamp|年份"
    r"|((row|serial|student|teacher|course|class|rater|respondent|response) ?)?"
    r"(id|no\.?|nr\.?|num|number)|row"
)
# These may as well head a rating, so they mark an identifier only off the ratings' scale.
GROUP = re.compile(
    r"teacher|instr(uctor)?|student|course|class|rater|respondent|term|semester|(.* )?code"
    r"|教师|学生|课程|班级|学期|年级"
)
# Fewer numbers than this, as a share of the cells that are not blank, make a column of text.
MIN_NUMBERS = 0.5
MIN_ANSWERED = 0.5  # as a share of the rows
MIN_DISTINCT_IN_AN_IDENTIFIER = 0.9
ADVICE = "Correct it, or use --scale or --leave-out."


@dataclass(frozen=True)
class TrainingSheet:
    columns: list[str]
    ratings: np.ndarray
    overall: np.ndarray
    scales: np.ndarray
    notices: list[str]  # each row or column that is left out, has gaps or stands apart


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
    sheet = sheet.without(lambda row: f"It has no {target}." if _is_blank(row, [goal]) else None)
    if not sheet.rows:
        raise BadInput(path, NO_RATINGS)
    places, notices = _rating_columns(sheet, unwanted)
    if not places:
        raise BadInput(path, f"There is no column of ratings besides {target}.")
    _refuse_twins(path, sheet, places)
    sheet = sheet.without(lambda row: UNRATED if _is_blank(row, places) else None)

    names = [sheet.header[at] for at in (*places, goal)]
    values = numbers(path, sheet, [*places, goal])
    scales = find_scales(values)
    for at, place in enumerate([*places, goal]):
        scales[at] = implied_scale(sheet.cells(place)) or scales[at]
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
    notices = [*map(str, sheet.left_out), *notices, *gap_notices(sheet, names, values)]
    return TrainingSheet(names[:-1], values[:, :-1], values[:, -1], scales[:-1], notices)


def _is_blank(row: Row, places: Sequence[int]) -> bool:
    return all(is_missing(row.cells[at]) for at in places)


def _rating_columns(sheet: Sheet, unwanted: set[int]) -> tuple[list[int], list[str]]:
    places, notices, own = [], [], tool_columns(sheet)
    for at, name in enumerate(sheet.header):
        if at in unwanted or not (name or any(sheet.cells(at))):
            continue
        reason = "the survey tool added it" if at in own else None
        if reason := reason or _why_not_ratings(name, sheet.cells(at)):
            notices.append(f"Left out column {name or at + 1}: {reason}.")
        else:
            places.append(at)
    # In the order of their names, so that moving a column does not change the model.
    return sorted(places, key=lambda at: _in_order(sheet.header[at])), notices


def _in_order(name: str) -> str:
    """Q2 comes before Q10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), heading(name))


def _why_not_ratings(name: str, column: list[str]) -> str | None:
    cells = [cell for cell in column if not is_missing(cell)]
    found = np.array([rating(cell) for cell in cells])
    found = found[~np.isnan(found)]
    if not cells:
        return "it is empty"
    if len(found) < MIN_NUMBERS * len(cells):
        return "it holds text"
    if len(cells) < MIN_ANSWERED * len(column):
        return "most rows leave it blank"
    if not name:
        return "it has no name"
    distinct = len(np.unique(found)) >= MIN_DISTINCT_IN_AN_IDENTIFIER * len(found)
    counts_rows = distinct and len(found) > MAX_VALUES_OF_A_RATING and not (found % 1).any()
    if counts_rows or IDENTIFIER.fullmatch(heading(name)):
        return "it numbers or identifies the rows"
    return None


def _refuse_twins(path: str | PathLike[str], sheet: Sheet, places: list[int]) -> None:
    headings = [heading(sheet.header[at]) for at in places]
    for at in places:
        if headings.count(heading(sheet.header[at])) > 1 or sheet.has_twins(sheet.header[at]):
            raise BadInput(path, f"The header has two columns named {sheet.header[at]}.")
