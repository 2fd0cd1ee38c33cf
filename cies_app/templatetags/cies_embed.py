"""CIES inside a host's own pages. Someone with no right to a part gets nothing in its place."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import template
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest
from django.template.loader import render_to_string

from cies_app.models import Assignment
from cies_app.services import access
from cies_app.views.common.pages import own_zone
from cies_app.views.queue.queue import queue_context
from cies_app.views.submissions.hand_in import hand_in_context

register = template.Library()


@register.simple_tag(takes_context=True)
def cies_assignments(context: template.Context, course_key: Any) -> list[Assignment]:
    """Newest first."""
    courses = access.courses_of(context["request"].user).filter(key=str(course_key))
    return list(access.assignments_of(context["request"].user).filter(course__in=courses))


@register.simple_tag(takes_context=True)
def cies_assignment(context: template.Context, assignment: Assignment | UUID | str) -> str:
    """For a student: the task, their attempts and the hand-in form."""
    return _part(context["request"], assignment, "cies/parts/hand_in_panel.html", hand_in_context)


@register.simple_tag(takes_context=True)
def cies_queue(context: template.Context, assignment: Assignment | UUID | str) -> str:
    """For a teacher: the review queue."""
    return _part(context["request"], assignment, "cies/parts/queue_list.html", queue_context)


def _part(
    request: HttpRequest,
    given: Any,
    name: str,
    context_of: Callable[[HttpRequest, Assignment], dict[str, Any]],
) -> str:
    with own_zone(request):
        try:
            assignment = access.assignment_for(request.user, getattr(given, "pk", given))
            context = context_of(request, assignment)
        except (Http404, ValidationError):
            return ""
        return render_to_string("cies/parts/embedded.html", {**context, "part": name}, request)
