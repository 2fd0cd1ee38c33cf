from typing import Any

from django import template
from django.utils.translation import ngettext

from cies_app.adapter import User
from cies_app.i18n.figures import interval, score
from cies_app.models import Group
from cies_app.services import units
from cies_app.services.teaching_evaluation import access
from cies_app.services.teaching_evaluation.rating import open_tasks
from cies_app.services.teaching_evaluation.scale import GRADES

register = template.Library()
register.filter(score)
register.simple_tag(interval)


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
