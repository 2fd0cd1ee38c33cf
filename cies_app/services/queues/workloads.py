"""How far each assignment has come."""

from collections import Counter
from dataclasses import dataclass

from cies_app.adapter import Role, User
from cies_app.models import Appeal, Assignment, Course, Submission
from cies_app.services import access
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


def workloads(teacher: User, *courses: Course) -> list[Workload]:
    """From the newest assignment."""
    for course in courses:
        access.require(Role.TEACHER, teacher, course)
    assignments = list(Assignment.objects.filter(course__in=courses).select_related("course"))
    kinds = tallies.kinds([each.pk for each in assignments])
    appealed = Appeal.objects.filter(course__in=courses, answered_at=None)
    waiting = Counter(appealed.values_list("submission__assignment", flat=True))
    return [
        Workload(each, Counts(kinds[each.pk], {"counts": True}).by("state"), waiting[each.pk])
        for each in assignments
    ]


def handed_in(by_state: Counter[str]) -> int:
    return by_state.total() - by_state[Submission.State.REFUSED]
