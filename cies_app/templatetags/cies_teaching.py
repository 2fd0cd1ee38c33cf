from typing import Any

from django import template
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.adapter import User
from cies_app.models import Group
from cies_app.services.administration import units
from cies_app.services.teaching import access
from cies_app.services.teaching.rating import open_tasks
from cies_app.services.teaching.scale import GRADES

register = template.Library()


@register.filter
def score(value: float) -> str:
    return floatformat(value, 2)


@register.simple_tag
def interval(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return _("one rating")
    return _("%(low)s to %(high)s") % {"low": score(low), "high": score(high)}


@register.filter
def grade_name(grade: str) -> Any:
    return GRADES[grade]


@register.filter
def group_name(group: str) -> Any:
    return Group(group).label


@register.filter
def raters(group: dict[str, Any]) -> str:
    count = group["ratings"]
    wording = {
        Group.EXPERT: ngettext("%(count)d expert", "%(count)d experts", count),
        Group.PEER: ngettext("%(count)d peer", "%(count)d peers", count),
        Group.STUDENT: ngettext("%(count)d student", "%(count)d students", count),
    }
    return wording[group["group"]] % {"count": count}


@register.inclusion_tag("cies/teaching/parts/entrance.html")
def teaching_entrance(user: User) -> dict[str, Any]:
    """The way in, for those who have something there."""
    tasks = open_tasks(user)
    return {
        "due": sum(not task.done for task in tasks),
        "shown": bool(tasks)
        or units.units_run_by(user).exists()
        or access.own_reports(user).exists(),
    }
