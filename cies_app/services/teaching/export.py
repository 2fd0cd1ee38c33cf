"""Reports as a spreadsheet, one row each. No single rating is ever exported."""

from collections.abc import Iterable
from typing import Any

from django.http import Http404

from cies_app.adapter import User
from cies_app.models import Evaluation, Group, Round, TeachingUnit
from cies_app.services import units
from cies_app.services.spreadsheets import Table, written
from cies_app.services.teaching import access
from cies_app.services.teaching.indices import current_index


def round_sheet(administrator: User, round: Round, kind: str) -> bytes:
    units.require_administrator(administrator, round.unit)
    if round.state != Round.State.CLOSED:
        raise Http404
    return written(_table(round, access.reports_of(administrator).filter(round=round)), kind)


def report_sheet(reader: User, report: Evaluation, kind: str) -> bytes:
    return written(_table(report.round, [access.report_for(reader, report.pk)]), kind)


def blank_sheet(administrator: User, unit: TeachingUnit, kind: str) -> bytes:
    """The header that past ratings need."""
    codes = [item.code for item in current_index(administrator, unit).items]
    return written([["course", "teacher", "role", *codes, "overall"]], kind)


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
