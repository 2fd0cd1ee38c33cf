"""What waits for a teacher, and what is due next, in all of their courses."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from cies_app.adapter import User
from cies_app.models import Course, Submission
from cies_app.services.queue_entries import tallies
from cies_app.services.queue_entries.entries import TO_REVIEW
from cies_app.services.queues.workloads import Workload, workloads

MAX_DUE_NEXT = 5


@dataclass(frozen=True)
class Task:
    load: Workload
    # Of the undecided hand-ins, how many have this teacher as a marker.
    assigned: int

    @property
    def deadline(self) -> datetime | None:
        return self.load.assignment.due_at or self.load.assignment.closes_at

    @property
    def waits(self) -> bool:
        states = (*TO_REVIEW, Submission.State.DECIDED)
        return bool(self.load.appeals or any(self.load.by_state[each] for each in states))


@dataclass(frozen=True)
class ToDo:
    # Those with an appeal first, and then from the earliest due date.
    waiting: list[Task]
    # The nearest of the others whose due date is still to come.
    due_next: list[Task]


def to_do_of(teacher: User, courses: Sequence[Course]) -> ToDo:
    loads, now = workloads(teacher, *courses), timezone.now()
    own = tallies.kinds([each.assignment.pk for each in loads], tallies.marker_topic(teacher.pk))
    tasks = []
    for load in reversed(loads):
        kinds = own[load.assignment.pk].items()
        tasks.append(Task(load, sum(n for k, n in kinds if k.counts and k.state in TO_REVIEW)))
    tasks.sort(key=lambda each: (not each.load.appeals, not each.deadline, each.deadline or now))
    ahead = [each for each in tasks if not each.waits and (each.deadline or now) > now]
    return ToDo([each for each in tasks if each.waits], ahead[:MAX_DUE_NEXT])
