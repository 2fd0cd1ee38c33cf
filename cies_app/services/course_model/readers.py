"""Who reads a model's figures: the course's teachers, and whoever runs its unit."""

from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from cies_app.adapter import User
from cies_app.models import Course
from cies_app.services import access, units


def require_reader(user: User, course: Course) -> None:
    if not (access.teaches(user, course) or units.administers(user, course.unit)):
        raise Http404


def course_for_reader(user: User, course_id: UUID) -> Course:
    courses = Course.objects.select_related("unit", "model", "shares_with")
    course = get_object_or_404(courses, pk=course_id)
    require_reader(user, course)
    return course
