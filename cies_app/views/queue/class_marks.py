"""The overview's plots of marks and of points."""

from django.utils.translation import gettext as _

from cies_app.i18n.figures import percent
from cies_app.services.results.class_points import PointSpread
from cies_app.services.results.overview import BAND_PERCENT, Results
from cies_app.views.common.plots import Axis, Point, Points

# From the best to the worst for a point.
STATUSES = ("covered", "unsure", "missing", "contradicted")


def histogram(results: Results) -> Points | None:
    if not any(sizes := results.bands):
        return None
    columns = []
    for band, size in enumerate(sizes):
        low, is_last = band * BAND_PERCENT, band == len(sizes) - 1
        words = (
            _("%(low)s to %(high)s: %(size)d")
            if is_last
            else _("%(low)s to under %(high)s: %(size)d")
        )
        ends = {"low": percent(low / 100), "high": percent((low + BAND_PERCENT) / 100)}
        columns.append(Point(low / 100, size, words % {**ends, "size": size}))
    # An even top, so that the middle line is a whole number.
    top = max(sizes) + max(sizes) % 2
    up = Axis.even(0, top, 2, "{:.0f}".format, _("Talks"))
    across = Axis.even(0, 1, 5, percent, _("Share of full marks"))
    return Points(columns, across, up, column_width=BAND_PERCENT / 100)


def point_bar(spread: PointSpread) -> list[tuple[str, int, str, str]]:
    """The status, count, start and width of each stretch."""
    stretches, start, total = [], 0, spread.total
    for status in STATUSES:
        if size := spread.talks[status]:
            stretches.append((status, size, f"{start / total:.2%}", f"{size / total:.2%}"))
            start += size
    return stretches
