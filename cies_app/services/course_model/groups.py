"""The groups that a school supplies, and which of them are large enough to show."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from cies_app.adapter import User, get_adapter
from cies_app.models import Course, GroupMember, ModelReport
from cies_app.services import audit
from cies_app.services.course_model.auto_training import mark_stale
from cies_app.services.course_model.readers import require_reader
from cies_app.services.shared import sheets
from cies_app.services.shared.text import folded

MIN_STUDENTS_SHOWN = 10
MAX_GROUPS = 30
MAX_ROWS = 50_000
LONGEST_NAME = 100


@dataclass(frozen=True)
class Supplied:
    students: int
    # Rows that name nobody in the course, as in a sheet of the whole school.
    strangers: int


def groups_in(course: Course) -> dict[str, str]:
    members = GroupMember.objects.filter(course=course)
    return {str(student): group for student, group in members.values_list("student", "group")}


def safe_to_show(group_of: Mapping[str, str | None]) -> tuple[dict[str, int], bool]:
    """The size of each group that may be shown, and whether any is hidden.

    The overall figure less the shown groups gives that of everyone else. So they too must be
    many, or none.
    """
    sizes = Counter(group for group in group_of.values() if group is not None)
    shown = {group: size for group, size in sizes.items() if size >= MIN_STUDENTS_SHOWN}
    if shown and 0 < len(group_of) - sum(shown.values()) < MIN_STUDENTS_SHOWN:
        del shown[min(shown, key=lambda group: (shown[group], group))]
    return shown, len(shown) < len(sizes)


def too_few_since(shown: Mapping[str, Any], students: int, pairs: int) -> bool:
    """Whether the grades have changed too little since these figures for new ones to be shown."""
    if abs(students - shown["students"]) >= MIN_STUDENTS_SHOWN:
        return False
    # A class that stays the same hands in again and again.
    return abs(pairs - shown["pairs"]) < max(MIN_STUDENTS_SHOWN, students // 2)


def supply_groups(user: User, course: Course, file: "File[Any]") -> Supplied:
    """The sheet has the columns `student` and `group`, and replaces any earlier one."""
    require_reader(user, course)
    sheet = sheets.read(file, ("student", "group"), MAX_ROWS)
    known = _students_by_name(course)
    spelling: dict[str, str] = {}
    chosen: dict[Any, tuple[int, str]] = {}
    strangers = len(sheet.left_out)
    students = sheet.column("student", lambda cells: any(folded(cell) in known for cell in cells))
    columns = students, sheet.column("group")
    for row in sheet.rows:
        name, group = (row.cells[column] for column in columns)
        fitting = known.get(folded(name), set())
        strangers += not fitting
        if not (fitting and group):
            continue
        if len(fitting) > 1:
            cause = _("Row %(row)d fits more than one student. Use their sign-in name.")
            raise ValidationError(cause % {"row": row.number})
        if len(group) > LONGEST_NAME:
            cause = _("Row %(row)d: a group's name has at most %(most)d characters.")
            raise ValidationError(cause % {"row": row.number, "most": LONGEST_NAME})
        group = spelling.setdefault(folded(group), group)
        first, earlier = chosen.setdefault(next(iter(fitting)), (row.number, group))
        if earlier != group:
            cause = _("Rows %(first)d and %(row)d put one student in two groups.")
            raise ValidationError(cause % {"first": first, "row": row.number})
    if not chosen:
        raise ValidationError(
            _("No row gives a group to a student of this course. Name them by sign-in name.")
        )
    if len(spelling) > MAX_GROUPS:
        raise ValidationError(_("A course has at most %(most)d groups.") % {"most": MAX_GROUPS})
    _replace(course, {student: group for student, (_row, group) in chosen.items()})
    audit.record(user, "supplied_groups", course)
    return Supplied(len(chosen), strangers)


def remove_groups(user: User, course: Course) -> None:
    require_reader(user, course)
    _replace(course, {})
    audit.record(user, "removed_groups", course)


def _students_by_name(course: Course) -> dict[str, set[Any]]:
    known = defaultdict(set)
    for student in get_adapter().students_in(course.key):
        for name in sheets.names_of(student):
            known[name].add(student.pk)
    return known


@transaction.atomic
def _replace(course: Course, group_of: Mapping[Any, str]) -> None:
    GroupMember.objects.filter(course=course).delete()
    GroupMember.objects.bulk_create(
        GroupMember(course=course, student_id=student, group=group)
        for student, group in group_of.items()
    )
    mark_stale([course])
    # The figures of the old groups go at once.
    ModelReport.objects.filter(course=course).update(figures={}, computed_at=timezone.now())
