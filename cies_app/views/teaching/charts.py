"""A report's charts, on the axis of the five levels."""

from typing import Any

from django.utils.translation import gettext as _

from cies_app.i18n.figures import interval, score
from cies_app.models import Evaluation
from cies_app.services.teaching_evaluation.reports import comparable
from cies_app.services.teaching_evaluation.scale import GRADES, LEVELS
from cies_app.views.common.plots import Axis, Row, Rows

LEVEL_AXIS = Axis(LEVELS[0], LEVELS[-1], list(zip(LEVELS, GRADES.values(), strict=True)))


def indicator_chart(report: Evaluation) -> Rows:
    figures: Any = report.figures
    means = [
        (part.name, figures["indicators"][part.code]) for part in report.round.index.indicators
    ]
    rows = [
        Row(name, mean or 0, score(mean) if mean else _("Too few answers")) for name, mean in means
    ]
    return Rows(rows, LEVEL_AXIS, bars=True, notched=True)


def trend_chart(report: Evaluation) -> Rows:
    """A star marks each earlier round that cannot be compared with this one."""
    figures: Any = report.figures
    earlier = [
        _round(each["round"], each, "" if comparable(each, report) else " *")
        for each in figures["earlier"]
    ]
    return Rows([*earlier, _round(report.round.name, figures)], LEVEL_AXIS, notched=True)


def _round(name: str, figures: dict[str, Any], star: str = "") -> Row:
    value, ends = figures["score"], (figures["low"], figures["high"])
    if None in ends:
        return Row(name, value, score(value) + star)
    return Row(name, value, score(value) + star, ends, said=interval(*ends))
