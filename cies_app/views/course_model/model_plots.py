"""The plots of the model page. Each is None where there is nothing to draw."""

from collections.abc import Sequence
from datetime import date
from math import ceil

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from cies_app.i18n.figures import percent, ratio, ratio_within, share_within, signed
from cies_app.services.course_model.figures import Figures
from cies_app.views.common.plots import Axis, Point, Points, Row, Rows
from grading.network.agreement import MAX_GROUP_DIFFERENCE, MIN_WEIGHTED_KAPPA

NARROWEST_GAP_AXIS = 0.3
GUESSING = 0.5


def kappas(samples: Sequence[tuple[str, Figures]]) -> Rows | None:
    rows = [
        Row(title, kappa["value"], ratio_within(kappa), (kappa["low"], kappa["high"]))
        for title, sample in samples
        if (kappa := sample["weighted_kappa"])
    ]
    axis = Axis(0, 1, [(value, ratio(value)) for value in (0, MIN_WEIGHTED_KAPPA, 1)])
    return Rows(rows, axis, limits=[MIN_WEIGHTED_KAPPA]) if rows else None


def calibration(bins: Sequence[Figures]) -> Points | None:
    words = _("Model %(said)s, teachers %(share)s, videos: %(count)d")
    points = [
        Point(
            each["probability"],
            each["share"],
            words % {**each, "said": percent(each["probability"]), "share": percent(each["share"])},
        )
        for each in bins
    ]
    x, y = _shares(_("The model's probability of qualified")), _shares(_("Graded qualified"))
    return Points(points, x, y, guides=[((0, 0), (1, 1))]) if points else None


def learning_curve(steps: Sequence[Figures]) -> Points | None:
    if not steps:
        return None
    words = _("Videos: %(videos)d, balanced accuracy %(accuracy)s")
    points = [
        Point(
            step["videos"],
            step["balanced_accuracy"],
            words % {**step, "accuracy": percent(step["balanced_accuracy"])},
        )
        for step in steps
    ]
    most = 4 * ceil(max(point.x for point in points) / 4)
    x = Axis.even(0, most, 4, "{:.0f}".format, _("Videos learnt from"))
    guessing = (0, GUESSING), (most, GUESSING)
    return Points(points, x, _shares(_("Balanced accuracy")), guides=[guessing])


def drift(weeks: Sequence[Figures]) -> Points | None:
    if not weeks:
        return None
    words = _("Week of %(day)s: agreement %(accuracy)s, lean %(lean)s, grades: %(pairs)d")
    days = [date.fromisoformat(week["monday"]) for week in weeks]
    names = [date_format(day, "MONTH_DAY_FORMAT") for day in days]
    points = []
    for day, name, week in zip(days, names, weeks, strict=True):
        accuracy = week["accuracy"]
        named = {"accuracy": share_within(accuracy), "lean": signed(week["mean_difference"])}
        said = words % {**week, **named, "day": name}
        interval = accuracy["low"], accuracy["high"]
        points.append(Point(day.toordinal(), accuracy["value"], said, interval))
    first, last = points[0].x, points[-1].x
    # Only the ends are named, since weeks may be missing and names are long.
    ticks = sorted({(first, names[0]), (last, names[-1])})
    margin = max((last - first) / 10, 1)
    x = Axis(first - margin, last + margin, ticks, _("Week of the decision"))
    return Points(points, x, _shares(_("Same grade as the teacher")))


def gaps(groups: Sequence[Figures]) -> Rows | None:
    rows = [
        Row(
            group["group"],
            difference,
            signed(difference),
            tone="poor" if abs(difference) > MAX_GROUP_DIFFERENCE else "",
        )
        for group in groups
        if (difference := group["difference"]) is not None
    ]
    end = max([NARROWEST_GAP_AXIS, *(abs(row.value) for row in rows)])
    axis = Axis(-end, end, [(-end, _("Harsher")), (0, "0"), (end, _("More lenient"))])
    limits = [-MAX_GROUP_DIFFERENCE, MAX_GROUP_DIFFERENCE]
    return Rows(rows, axis, limits=limits) if rows else None


def _shares(title: str) -> Axis:
    return Axis.even(0, 1, 4, percent, title)
