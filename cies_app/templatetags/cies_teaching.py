from typing import Any

from django import template
from django.template.defaultfilters import floatformat

from cies_app.adapter import User
from cies_app.models import Group
from cies_app.services.teaching import access
from cies_app.services.teaching.rating import open_tasks
from cies_app.services.teaching.scale import GRADES

register = template.Library()


@register.filter
def score(value: float) -> str:
    return floatformat(value, 2)


@register.filter
def grade_name(grade: str) -> Any:
    return GRADES[grade]


@register.filter
def group_name(group: str) -> Any:
    return Group(group).label


@register.inclusion_tag("cies/teaching/parts/entrance.html")
def teaching_entrance(user: User) -> dict[str, Any]:
    """The way in, for those who have something there."""
    tasks = open_tasks(user)
    runs = access.units_run_by(user).exists()
    return {
        "due": sum(not task.done for task in tasks),
        "runs": runs,
        "shown": runs or bool(tasks) or access.own_reports(user).exists(),
    }
