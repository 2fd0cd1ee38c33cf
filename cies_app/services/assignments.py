"""Setting an assignment, changing it, and listing a course's assignments."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.db.models import Count

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course, CriteriaVersion, Submission
from cies_app.services import access
from cies_app.services.scoring import rescore_unreleased
from cies_app.services.standing import with_standing
from grading.criteria import Criteria


@dataclass(frozen=True)
class Schedule:
    """By when and how often the class may hand in. `None` is no limit."""

    due_at: datetime | None = None
    closes_at: datetime | None = None
    max_attempts: int | None = None


@transaction.atomic
def set_assignment(
    teacher: User,
    course: Course,
    title: str,
    instructions: str = "",
    criteria: Criteria | None = None,
    schedule: Schedule | None = None,
) -> Assignment:
    access.require(Role.TEACHER, teacher, course)
    assignment = Assignment(
        course=course, title=title, instructions=instructions, **vars(schedule or Schedule())
    )
    assignment.full_clean()
    assignment.save()
    _add_version(teacher, assignment, 1, _with_language(criteria or Criteria()))
    return assignment


@transaction.atomic
def change_assignment(
    teacher: User,
    assignment: Assignment,
    title: str,
    instructions: str,
    criteria: Criteria,
    schedule: Schedule | None = None,
) -> int:
    """Returns how many submissions will be scored again. Without a schedule, the old one stays."""
    access.require(Role.TEACHER, teacher, assignment.course)
    changes = {"title": title, "instructions": instructions, **(vars(schedule) if schedule else {})}
    for name, value in changes.items():
        setattr(assignment, name, value)
    assignment.full_clean()
    # This write also makes a second teacher wait before taking the next version's number.
    assignment.save(update_fields=changes)
    current = assignment.current_criteria()
    criteria = _with_language(criteria)
    if current.criteria == criteria:
        return 0
    _add_version(teacher, assignment, current.number + 1, criteria)
    return rescore_unreleased(Submission.objects.filter(assignment=assignment))


def _with_language(criteria: Criteria) -> Criteria:
    return replace(criteria, language=criteria.language or "en")


def _add_version(teacher: User, assignment: Assignment, number: int, criteria: Criteria) -> None:
    CriteriaVersion.objects.create(
        assignment=assignment, number=number, definition=criteria.as_dict(), set_by=teacher
    )


@dataclass(frozen=True)
class Workload:
    assignment: Assignment
    by_state: Counter[str]

    @property
    def total(self) -> int:
        return self.by_state.total()


def workloads(teacher: User, course: Course) -> list[Workload]:
    access.require(Role.TEACHER, teacher, course)
    assignments = Assignment.objects.filter(course=course)
    loads = {assignment.pk: Workload(assignment, Counter()) for assignment in assignments}
    submissions = with_standing(Submission.objects.filter(assignment__in=loads)).filter(counts=True)
    counts = submissions.values_list("assignment", "state").annotate(count=Count("*"))
    for key, state, count in counts:
        loads[key].by_state[state] = count
    return list(loads.values())
