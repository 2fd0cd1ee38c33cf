"""A table as a CSV or xlsx file, in which text stays text and is never run as a formula."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from itertools import chain, count
from typing import Any

from django.http import Http404

from cies_app.adapter import User
from cies_app.services.shared import rate_limits

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# XML cannot hold these.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Where a spreadsheet may start a cell: one set to semicolons splits a line of commas there too.
# A hyphen that is a whole cell is no formula.
FORMULA = re.compile(r"(^(?!-\Z)|[;\t\r\n])(?=[\s\"]*[=+\-@])")

Table = Sequence[Sequence[Any]]


def distinct(headings: Sequence[str]) -> list[str]:
    """Programs find a column by its heading, so one that is repeated gets a number."""
    taken: dict[str, None] = {}
    for heading in headings:
        numbered = (f"{heading} #{number}" for number in count(2))
        taken[next(each for each in chain([heading], numbered) if each not in taken)] = None
    return list(taken)


def exported(reader: User, table: Callable[[], Table], kind: str) -> bytes:
    """Within the reader's rate limit, which is checked before the table is made."""
    rate_limits.spend("sheet", reader.pk)
    return written(table(), kind)


def written(table: Table, kind: str) -> bytes:
    if kind not in MEDIA_TYPES:
        raise Http404
    return _csv(table) if kind == "csv" else _xlsx(table)


def _csv(table: Table) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in table
    )
    # Without the mark, Excel reads the file in a local code page.
    return text.getvalue().encode("utf-8-sig")


def _xlsx(table: Table) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.worksheets[0]
    for row, values in enumerate(table, 1):
        for column, value in enumerate(values, 1):
            if isinstance(value, str):
                sheet.cell(row, column, UNWRITABLE.sub("", value)).data_type = "s"
            else:
                sheet.cell(row, column, value)
    sheet.freeze_panes = "C2"
    sheet.column_dimensions["A"].width = sheet.column_dimensions["B"].width = 30
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
