"""How far each assignment of a course has come."""

from collections import Counter
from dataclasses import dataclass

from cies_app.adapter import Role, User
from cies_app.models import Assignment, Course, Submission
from cies_app.services import access, appeals
from cies_app.services.queue_entries import tallies
from cies_app.services.queues.queue import Counts


@dataclass(frozen=True)
class Workload:
    assignment: Assignment
    # Of the attempts that count.
    by_state: Counter[str]
    appeals: int

    @property
    def handed_in(self) -> int:
        return handed_in(self.by_state)


def workloads(teacher: User, course: Course) -> list[Workload]:
    access.require(Role.TEACHER, teacher, course)
    assignments = list(Assignment.objects.filter(course=course))
    kinds = tallies.kinds([each.pk for each in assignments])
    appealed = appeals.open_in(teacher, course).values_list("submission__assignment", flat=True)
    waiting = Counter(appealed)
    return [
        Workload(each, Counts(kinds[each.pk], {"counts": True}).by("state"), waiting[each.pk])
        for each in assignments
    ]


def handed_in(by_state: Counter[str]) -> int:
    return by_state.total() - by_state[Submission.State.REFUSED]
