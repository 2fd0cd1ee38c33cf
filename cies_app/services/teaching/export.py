"""Reports as a spreadsheet, one row each. No single rating is ever exported."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.http import Http404

from cies_app.adapter import User
from cies_app.models import Evaluation, Group, Round, TeachingUnit
from cies_app.services import units
from cies_app.services.teaching import access
from cies_app.services.teaching.indices import current_index

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# XML cannot hold these.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Where a spreadsheet may start a cell: one set to semicolons splits a line of commas there too.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")

Table = Sequence[Sequence[Any]]


def round_sheet(administrator: User, round: Round, kind: str) -> bytes:
    units.require_administrator(administrator, round.unit)
    if round.state != Round.State.CLOSED:
        raise Http404
    return _written(_table(round, access.reports_of(administrator).filter(round=round)), kind)


def report_sheet(reader: User, report: Evaluation, kind: str) -> bytes:
    return _written(_table(report.round, [access.report_for(reader, report.pk)]), kind)


def blank_sheet(administrator: User, unit: TeachingUnit, kind: str) -> bytes:
    """The header that past ratings need."""
    codes = [item.code for item in current_index(administrator, unit).items]
    return _written([["course", "teacher", "role", *codes, "overall"]], kind)


def _table(round: Round, reports: Iterable[Evaluation]) -> Table:
    method: Any = round.method
    about = {
        "round": round.name,
        "date": round.held_on.isoformat(),
        "index": round.index.number,
        "basis": method["basis"],
        "synthetic": "yes" if round.synthetic or method["synthetic"] else "no",
    }
    labels = {part.code: f"{part.code} {part.name}" for part in round.index.indicators}
    labels |= {item.code: f"{item.code} {item.text}" for item in round.index.items}
    columns = [
        *("course", "teacher", "score", "low", "high", "grade", "overall", *about),
        *(f"{group}_{figure}" for group in Group.values for figure in ("ratings", "score")),
        *("same_level", "within_one_level", *labels),
    ]
    rows = [{**about, **_cells(report)} for report in reports]
    header = [labels.get(column, column) for column in columns]
    return [header, *([row.get(column) for column in columns] for row in rows)]


def _cells(report: Evaluation) -> dict[str, Any]:
    cells = {"course": report.course_name, "teacher": report.teacher_name}
    if not (figures := report.figures):
        return cells
    for group in figures["groups"]:
        cells |= {f"{group['group']}_{figure}": group[figure] for figure in ("ratings", "score")}
    if agreement := figures["agreement"]:
        cells |= {"same_level": agreement["same"], "within_one_level": agreement["within_one"]}
    return {**figures, **figures["indicators"], **figures["items"], **cells}


def _written(table: Table, kind: str) -> bytes:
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
