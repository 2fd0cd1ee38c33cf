"""The plots of a class's overview."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from cies_app.i18n.figures import percent
from cies_app.measures import MEASURES
from cies_app.models import Assignment, Grade
from cies_app.scheme import RubricRow, Scale
from cies_app.services.results.overview import Results, Weakness
from cies_app.views.common.plots import Axis, Point, Points, Row, Rows

MAX_WEAKNESSES = 8
MAX_TICKS = 12


def _spread(levels: Sequence[tuple[Any, int, str]]) -> Rows | None:
    """From the label, size and tone of each."""
    if not (total := sum(size for _label, size, _tone in levels)):
        return None
    rows = [
        Row(label, size / total, f"{size} ({percent(size / total)})", tone=tone)
        for label, size, tone in levels
    ]
    return Rows(rows, Axis(0, 1), bars=True)


def grades(results: Results) -> Rows | None:
    return _spread([(each.label, results.with_grade(each), each.value) for each in Grade])


def levels(results: Results, scale: Scale) -> Rows | None:
    sizes = enumerate(results.on(scale))
    return _spread([(scale.levels[at], size, scale.grade_at(at)) for at, size in sizes][::-1])


def rubric_row(results: Results, row: RubricRow) -> Rows | None:
    return _spread([(row.levels[at], size, "") for at, size in enumerate(results.on(row))][::-1])


def _wording(weakness: Weakness) -> str:
    wordings = {
        ("key_term", "low"): _("Key term not said"),
        ("point", "low"): _("A required point not made"),
        ("points", "low"): _("Too few points made"),
        ("seconds", "low"): _("Too short"),
        ("seconds", "high"): _("Too long"),
        ("words_per_minute", "low"): _("Too slow"),
        ("words_per_minute", "high"): _("Too fast"),
        ("characters_per_minute", "low"): _("Too slow in Mandarin"),
        ("characters_per_minute", "high"): _("Too fast in Mandarin"),
        ("long_pauses_per_minute", "high"): _("Many long pauses"),
        ("fillers_per_minute", "high"): _("Many fillers"),
        ("speech_share", "low"): _("Much silence"),
        ("pitch_range_semitones", "low"): _("Narrow pitch range"),
        ("presenter_visible", "low"): _("Often out of view"),
        ("facing_camera", "low"): _("Often turned away"),
        ("text_read", "low"): _("Text not read as written"),
    }
    if wording := wordings.get((weakness.measure, weakness.end)):
        return wording
    pattern = _("%(measure)s: low") if weakness.end == "low" else _("%(measure)s: high")
    return pattern % {"measure": MEASURES[weakness.measure].label}


def weaknesses(results: Results) -> Rows | None:
    rows = [
        Row(_wording(each), each.share, _("%(missed)d of %(checked)d") % vars(each), tone="caution")
        for each in results.weaknesses[:MAX_WEAKNESSES]
    ]
    return Rows(rows, Axis(0, 1), bars=True) if rows else None


def progress(graded: Sequence[tuple[Assignment, Results]]) -> Points | None:
    """The share that qualified, over the assignments by number."""
    points = []
    for number, (assignment, results) in enumerate(graded, 1):
        qualified = results.with_grade(Grade.QUALIFIED)
        about = {"title": assignment.title, "qualified": qualified, "graded": results.graded}
        shown = _("%(title)s: %(qualified)d of %(graded)d qualified") % about
        points.append(Point(number, qualified / results.graded, shown))
    numbers = range(1, len(points) + 1, len(points) // MAX_TICKS + 1)
    across = Axis(0.5, len(points) + 0.5, [(each, str(each)) for each in numbers], _("Assignment"))
    return Points(points, across, Axis.even(0, 1, 4, percent, _("Qualified"))) if points else None
