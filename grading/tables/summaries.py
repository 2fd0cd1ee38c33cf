"""Telling the rows of totals and averages from those that they sum up."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from grading.tables.vocabulary import MINOR_SUMMARY, SUMMARY, bare, is_missing, is_rating_word

FIGURE = re.compile(r"[-+.,]?\d|#")
# An address, an ID or a file's name: Mean and Sum are family names too.
IDENTIFIES = re.compile(r"@|^\d{6,}$|\.[a-z]\w{1,3}$", re.IGNORECASE)
MAX_TEXTS = 2  # such as a course and "Average"


def summary_rows(rows: Sequence[Sequence[str]]) -> set[int]:
    """Their places among the rows."""

    @cache
    def holds_answers(column: int) -> bool:
        """“Average” may also be a rater's word."""
        cells = [row[column] for row in rows if row[column]]
        labels = sum(bool(SUMMARY.fullmatch(bare(cell))) for cell in cells)
        words = {bare(cell) for cell in cells if is_rating_word(cell)}
        return bool(words) and (len(words) > 1 or labels > max(1, len(cells) / 2))

    labels = [_label(row) for row in rows]
    found: set[int] = set()
    for labelled, run in groupby(range(len(rows)), lambda at: labels[at] is not None):
        if not labelled:
            continue
        cells = {at: (rows[at][column], column) for at in run if (column := labels[at]) is not None}
        words = {
            at: bare(cell)
            for at, (cell, column) in cells.items()
            if not (is_rating_word(cell) and holds_answers(column))
        }
        if any(map(SUMMARY.fullmatch, words.values())):
            found |= words.keys()
    return found


def _label(row: Sequence[str]) -> int | None:
    """The column in which the row calls itself a summary: its first, or the one before figures."""
    filled = [at for at, cell in enumerate(row) if cell]
    for at in filled[: 2 if len(filled) > 2 else 1]:
        if SUMMARY.fullmatch(word := bare(row[at])) or MINOR_SUMMARY.fullmatch(word):
            texts = [cell for cell in row if not (FIGURE.match(cell) or is_missing(cell))]
            if len(texts) <= MAX_TEXTS and not any(map(IDENTIFIES.search, row)):
                return at
    return None
