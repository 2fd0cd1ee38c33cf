"""Reading the gradebook: for one student, for a page of them, or for the whole class."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.core.paginator import Page
from django.db.models import Q
from django.utils import timezone

from cies_app.adapter import User
from cies_app.grade_value import GradeValue
from cies_app.models import Course, Excusal, Extension, QueueEntry, Submission
from cies_app.services import access
from cies_app.services.gradebook.cells import Cell, Row, Standing
from cies_app.services.gradebook.columns import Column, columns_of
from cies_app.services.people.people import page_of_students
from cies_app.services.shared.names import searchable_name

Owner = tuple[UUID, Any]
_DECISION = "submission__decision__"


@dataclass(frozen=True)
class Gradebook:
    columns: list[Column]
    rows: list[Row]
    # Of students who have left the course with a released grade. They have no total.
    former: Sequence[Row] = ()


def gradebook_page(teacher: User, course: Course, number: Any) -> "tuple[Gradebook, Page[Any]]":
    columns, page = columns_of(teacher, course), page_of_students(teacher, course, number)
    students = list(page)
    records = _Records(course, columns, students)
    return Gradebook(columns, [records.row(each) for each in students]), page


def row_of(teacher: User, course: Course, student_key: str) -> Row:
    student = access.student_for(teacher, course, student_key)
    return _Records(course, columns_of(teacher, course), [student]).row(student)


def whole_gradebook(teacher: User, course: Course) -> Gradebook:
    columns, students = columns_of(teacher, course), list(access.students_of(teacher, course))
    records = _Records(course, columns)
    gone = {student for _assignment, student in records.grades} - {each.pk for each in students}
    former = get_user_model()._default_manager.in_bulk(list(gone)).values()
    return Gradebook(
        columns,
        [records.row(each) for each in sorted(students, key=_by_name)],
        [records.row(each, enrolled=False) for each in sorted(former, key=_by_name)],
    )


def _by_name(student: User) -> tuple[str, str]:
    return searchable_name(student), str(student.get_username())


class _Records:
    """All that the cells rest on, in three queries. Practice runs have no queue entry."""

    def __init__(
        self, course: Course, columns: list[Column], students: list[User] | None = None
    ) -> None:
        self.columns, self.now, self.kept_days = columns, timezone.now(), course.unit.work_days
        keys = [each.assignment.pk for each in columns]

        def theirs(field: str) -> Q:
            who = Q() if students is None else Q(**{f"{field}__in": students})
            return who & Q(assignment__in=keys)

        owner = ("assignment", "student")
        self.excused = set(Excusal.objects.filter(theirs("student")).values_list(*owner))
        extensions = Extension.objects.filter(theirs("student")).values_list(*owner, "due_at")
        self.extended_to = {(at, student): time for at, student, time in extensions}
        self.grades: dict[Owner, dict[str, Any]] = {}
        self.waiting: dict[Owner, UUID] = {}
        for entry in QueueEntry.objects.filter(theirs("person")).values(
            *("assignment", "person", "submission", "counts", "state", "grade_key"),
            *(f"{_DECISION}criteria", *GradeValue.columns(_DECISION)),
        ):
            if entry["grade_key"]:
                self.grades[entry["assignment"], entry["person"]] = entry
            elif entry["counts"] and entry["state"] != Submission.State.REFUSED:
                self.waiting[entry["assignment"], entry["person"]] = entry["submission"]

    def row(self, student: User, enrolled: bool = True) -> Row:
        return Row(student, [self._cell(column, student, enrolled) for column in self.columns])

    def _cell(self, column: Column, student: User, enrolled: bool) -> Cell:
        owner = column.assignment.pk, student.pk
        value, submission_id = None, self.waiting.get(owner)
        if entry := self.grades.get(owner):
            version = entry[f"{_DECISION}criteria"]
            # A version that was made since the columns were read is fetched now.
            scheme = column.schemes.get(version) or column.assignment.schemes()[version]
            value, submission_id = (
                GradeValue.from_row(entry, scheme, _DECISION),
                entry["submission"],
            )
        linked = None if column.assignment.anonymous else submission_id
        return Cell(column, self._standing(column, owner, enrolled), value, linked)

    def _standing(self, column: Column, owner: Owner, enrolled: bool) -> Standing:
        assignment = column.assignment
        if owner in self.excused:
            return Standing.EXCUSED
        if owner in self.grades:
            return Standing.GRADED
        # The second test is for a hand-in that has come since the columns were read.
        if column.hides_names or (assignment.anonymous and owner in self.waiting):
            return Standing.NAMES_HIDDEN
        if owner in self.waiting:
            return Standing.NOT_RELEASED
        usual = assignment.due_at or assignment.closes_at
        # Nobody can be held to an assignment that they cannot see.
        if assignment.hidden or not (enrolled and usual and self._is_overdue(owner, usual)):
            return Standing.NOT_DUE
        if self.kept_days and self.now > assignment.created_at + timedelta(days=self.kept_days):
            return Standing.NO_RECORD
        return Standing.MISSING

    def _is_overdue(self, owner: Owner, usual: datetime) -> bool:
        return self.now > max(usual, self.extended_to.get(owner) or usual)
