"""Reports as a spreadsheet, one row each. No single rating is ever exported."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.http import Http404
from django.utils.translation import pgettext_lazy

from cies_app.adapter import User
from cies_app.models import Evaluation, Round, TeachingUnit
from cies_app.services import units
from cies_app.services.results.spreadsheets import Table, exported, written
from cies_app.services.teaching_evaluation import access
from cies_app.services.teaching_evaluation.indices import current_index

HEADINGS = {
    "course": pgettext_lazy("column", "course"),
    "teacher": pgettext_lazy("column", "teacher"),
    "score": pgettext_lazy("column", "score"),
    "low": pgettext_lazy("column", "low"),
    "high": pgettext_lazy("column", "high"),
    "grade": pgettext_lazy("column", "grade"),
    "overall": pgettext_lazy("column", "overall"),
    "round": pgettext_lazy("column", "round"),
    "date": pgettext_lazy("column", "date"),
    "index": pgettext_lazy("column", "index"),
    "basis": pgettext_lazy("column", "basis"),
    "synthetic": pgettext_lazy("column", "synthetic"),
    "expert_ratings": pgettext_lazy("column", "expert_ratings"),
    "expert_score": pgettext_lazy("column", "expert_score"),
    "peer_ratings": pgettext_lazy("column", "peer_ratings"),
    "peer_score": pgettext_lazy("column", "peer_score"),
    "student_ratings": pgettext_lazy("column", "student_ratings"),
    "student_score": pgettext_lazy("column", "student_score"),
    "same_level": pgettext_lazy("column", "same_level"),
    "within_one_level": pgettext_lazy("column", "within_one_level"),
}


def round_sheet(administrator: User, round: Round, kind: str) -> bytes:
    units.require_administrator(administrator, round.unit)
    if round.state != Round.State.CLOSED:
        raise Http404
    reports = access.reports_of(administrator).filter(round=round)
    return exported(administrator, partial(_table, round, reports), kind)


def report_sheet(reader: User, report: Evaluation, kind: str) -> bytes:
    reports = [access.report_for(reader, report.pk)]
    return exported(reader, partial(_table, report.round, reports), kind)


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
    columns = {**HEADINGS, **labels}
    rows = [{**about, **_cells(report)} for report in reports]
    header = [str(heading) for heading in columns.values()]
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
