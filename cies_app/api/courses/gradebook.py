"""The gradebook: its rows, its weights, who is excused, and its files."""

from decimal import Decimal
from typing import Any

from django.http import Http404, HttpResponse
from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Account, Paged, PageNumber, Strict
from cies_app.api.shapes.decimals import Points
from cies_app.models import Assignment, Course
from cies_app.services import access
from cies_app.services.gradebook.cells import Standing
from cies_app.services.gradebook.columns import check_weight, set_weights
from cies_app.services.gradebook.excusals import set_excused
from cies_app.services.gradebook.files import gradebook_file
from cies_app.services.gradebook.rows import gradebook_page
from cies_app.services.results.downloads import sheet_download
from cies_app.services.results.spreadsheets import MEDIA_TYPES


class GradebookColumn(rest.Serializer):
    id = rest.UUIDField(source="assignment.pk")
    title = rest.CharField(source="assignment.title")
    out_of = Points()
    weight = Points()


class GradebookCell(rest.Serializer):
    assignment = rest.UUIDField(source="column.assignment.pk")
    standing = rest.ChoiceField(Standing.values)
    number = Points(allow_null=True, help_text="Out of the column's. Null if it does not count.")
    label = rest.CharField(help_text="The released grade as the student reads it, or empty.")


class GradebookRow(rest.Serializer):
    student = Account()
    total = Points(allow_null=True, help_text="In percent. Null while nothing counts.")
    cells = GradebookCell(many=True, help_text="In the order of `columns`.")


class GradebookPage(Paged):
    columns = GradebookColumn(many=True)
    results = GradebookRow(many=True)


class NewWeight(Strict):
    weight = Points(validators=[check_weight], help_text="From 0 to 1000, against the others'.")


class Grades(Endpoint):
    @operation(Role.TEACHER, query=PageNumber, gives=GradebookPage)
    def get(self, teacher: User, course: Course, page: int) -> Any:
        """Students by assignments, with each student's course total. A page has 50 students."""
        book, shown = gradebook_page(teacher, course, page)
        return {**self.around(shown, page), "columns": book.columns, "results": book.rows}


def _download(teacher: User, course: Course, name: str) -> HttpResponse:
    file, kind = gradebook_file(teacher, course, name)
    return sheet_download(file, "grades", kind)


class GradesFile(Endpoint):
    @operation(Role.TEACHER, sends=tuple(MEDIA_TYPES.values()))
    def get(self, teacher: User, course: Course, kind: str) -> HttpResponse:
        """The whole gradebook in numbers, with addresses, student IDs and totals."""
        if kind not in MEDIA_TYPES:
            raise Http404
        return _download(teacher, course, kind)


class MoodleFile(Endpoint):
    @operation(Role.TEACHER, sends=(MEDIA_TYPES["csv"],))
    def get(self, teacher: User, course: Course) -> HttpResponse:
        """The grades in percent, for Moodle's import."""
        return _download(teacher, course, "moodle")


class CanvasFile(Endpoint):
    @operation(Role.TEACHER, sends=(MEDIA_TYPES["csv"],))
    def get(self, teacher: User, course: Course) -> HttpResponse:
        """The grades for Canvas's import."""
        return _download(teacher, course, "canvas")


class Weight(Endpoint):
    @operation(Role.TEACHER, takes=NewWeight)
    def put(self, teacher: User, assignment: Assignment, weight: Decimal) -> None:
        """Set how much the assignment counts in the course total."""
        set_weights(teacher, assignment.course, {assignment: weight})


class Excusal(Endpoint):
    @operation(Role.TEACHER)
    def put(self, teacher: User, assignment: Assignment, person_key: str) -> None:
        """Leave the assignment out of this student's course total."""
        student = access.student_for(teacher, assignment.course, person_key)
        set_excused(teacher, student, assignment, True)

    @operation(Role.TEACHER)
    def delete(self, teacher: User, assignment: Assignment, person_key: str) -> None:
        """Count it again."""
        student = access.student_for(teacher, assignment.course, person_key)
        set_excused(teacher, student, assignment, False)
