"""A gradebook's column of student IDs."""

from django.contrib.auth import get_user_model
from django.utils.translation import gettext as _

from cies_app.adapter import get_adapter
from cies_app.models import Course
from cies_app.services.results.spreadsheets import Table


def with_student_ids(table: Table, course: Course) -> Table:
    """If the course has any. They go by the second column, so a hidden name hides its ID."""
    if not (ids := get_adapter().student_ids_in(course.key)):
        return table
    users = get_user_model()._default_manager.in_bulk(list(ids))
    by_login = {user.get_username(): ids.get(key) for key, user in users.items()}
    column = [_("Student ID"), *(by_login.get(row[1]) for row in table[1:])]
    return [[*row[:2], cell, *row[2:]] for row, cell in zip(table, column, strict=True)]
