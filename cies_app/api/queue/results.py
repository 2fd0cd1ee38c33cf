"""A class's results, as figures and as spreadsheets."""

from typing import Any

from django.http import HttpResponse
from rest_framework import serializers as rest

from cies_app.adapter import Role, User
from cies_app.api.framework.base import Endpoint
from cies_app.api.framework.decorator import operation
from cies_app.api.framework.fields import Counts
from cies_app.models import Assignment, Course, Grade, PointStatus
from cies_app.services.results import gradebook
from cies_app.services.results.class_points import most_missed, passages_on
from cies_app.services.results.downloads import sheet_download
from cies_app.services.results.overview import Results, overview_of
from cies_app.services.results.spreadsheets import MEDIA_TYPES

SHEETS = tuple(MEDIA_TYPES.values())


class Weakness(rest.Serializer):
    measure = rest.CharField()
    end = rest.CharField(help_text="The end of the band that was missed: `low` or `high`.")
    missed = rest.IntegerField()
    checked = rest.IntegerField()


class Findings(rest.Serializer):
    grades = Counts(help_text="Teachers' decisions, released or not.")
    bands = rest.ListField(
        child=rest.IntegerField(), help_text="How many marks lie in each tenth of full marks."
    )
    median_percent = rest.IntegerField(allow_null=True, help_text="Half of the marks reach it.")
    weaknesses = Weakness(many=True)


class AssignmentFindings(Findings):
    id = rest.UUIDField()
    title = rest.CharField()


class Overview(Findings):
    assignments = AssignmentFindings(many=True, help_text="Oldest first.")


class Spread(rest.Serializer):
    title = rest.CharField(help_text="Of a rubric's row. Empty for the scale.")
    levels = rest.ListField(child=rest.CharField(), help_text="Worst first.")
    students = rest.ListField(child=rest.IntegerField(), help_text="At each level.")


class ClassPassage(rest.Serializer):
    submission = rest.UUIDField(source="submission.pk")
    student = rest.CharField(help_text="A name, or a code where names are hidden.")
    status = rest.ChoiceField(PointStatus.values)
    start = rest.FloatField()
    end = rest.FloatField()
    quote = rest.CharField()
    ticked = rest.BooleanField()


class ClassPoint(rest.Serializer):
    key = rest.CharField(source="spread.point.key")
    text = rest.CharField(source="spread.point.text")
    misconception = rest.BooleanField(source="spread.misconception")
    talks = Counts(source="spread.talks", help_text="By status, with the teachers' ticks.")
    missed_by_class = rest.BooleanField(
        source="spread.missed_by_class", help_text="By a third of the talks or more."
    )
    passages = ClassPassage(many=True, help_text="For the five points that were missed most.")


class AssignmentOverview(Findings):
    points = ClassPoint(many=True)
    scale = Spread(allow_null=True)
    rubric = Spread(many=True)


def _findings(results: Results) -> dict[str, Any]:
    grades = {grade: results.with_grade(grade) for grade in Grade.values}
    figures = ("bands", "median_percent", "weaknesses")
    return {"grades": grades, **{name: getattr(results, name) for name in figures}}


class CourseOverview(Endpoint):
    @operation(Role.TEACHER, gives=Overview)
    def get(self, teacher: User, course: Course) -> Any:
        """The spread of grades and the common weaknesses, in all and by assignment."""
        found = overview_of(teacher, course)
        assignments = [
            {"id": each.pk, "title": each.title, **_findings(results)}
            for each, results in found.by_assignment.items()
        ]
        return {**_findings(found.whole), "assignments": assignments}


class OneOverview(Endpoint):
    @operation(Role.TEACHER, gives=AssignmentOverview)
    def get(self, teacher: User, assignment: Assignment) -> Any:
        """The spread of marks, of each rubric row and of each point, and common weaknesses."""
        results = overview_of(teacher, assignment.course).by_assignment[assignment]
        scheme = assignment.current_criteria().scheme
        scale = scheme.scale
        passages = passages_on(teacher, assignment, most_missed(results.points))
        return {
            **_findings(results),
            "points": [
                {"spread": each, "passages": passages.get(each.point.key, [])}
                for each in results.points
            ],
            "scale": scale and {**vars(scale), "title": "", "students": results.on(scale)},
            "rubric": [{**vars(row), "students": results.on(row)} for row in scheme.rubric],
        }


class CourseGradebook(Endpoint):
    @operation(Role.TEACHER, sends=SHEETS)
    def get(self, teacher: User, course: Course, kind: str) -> HttpResponse:
        """Each student's released grades by their names. `grades.csv` has them as numbers."""
        return sheet_download(gradebook.course_sheet(teacher, course, kind), "gradebook", kind)


class AssignmentGradebook(Endpoint):
    @operation(Role.TEACHER, sends=SHEETS)
    def get(self, teacher: User, assignment: Assignment, kind: str) -> HttpResponse:
        """A row for each student: the attempt with their grade, or else the one that counts."""
        return sheet_download(
            gradebook.assignment_sheet(teacher, assignment, kind), "gradebook", kind
        )
