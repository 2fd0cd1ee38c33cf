"""How a point's status is worded and coloured."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django import template
from django.utils.translation import gettext_lazy as _

from cies_app.models import PointStatus
from grading.assessment import PointResult
from grading.judging.content import is_open

register = template.Library()


class Badge(NamedTuple):
    label: Any
    tone: str


OF_POINT = {
    "covered": Badge(PointStatus.COVERED.label, "good"),
    "missing": Badge(PointStatus.MISSING.label, "poor"),
    "contradicted": Badge(PointStatus.CONTRADICTED.label, "poor"),
    "unsure": Badge(PointStatus.UNSURE.label, "caution"),
}
OF_MISCONCEPTION = {
    "covered": Badge(_("Stated"), "poor"),
    "missing": Badge(_("Not stated"), "good"),
    "contradicted": Badge(_("Refuted"), "good"),
    "unsure": OF_POINT["unsure"],
}
ON_SLIDE = Badge(_("Only on a slide"), "caution")


@register.filter
def status_badge(status: str, misconception: bool = False) -> Badge:
    return (OF_MISCONCEPTION if misconception else OF_POINT)[status]


@register.filter
def point_badge(result: PointResult, misconception: bool = False) -> Badge:
    only_shown = result.status == "covered" and is_open(result)
    return ON_SLIDE if only_shown else status_badge(result.status, misconception)


@register.filter
def count_for(counts: Mapping[str, int] | None, key: str) -> int:
    return (counts or {}).get(key, 0)
