"""How a student's measures move over their recordings for one assignment."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from heapq import merge
from operator import attrgetter
from typing import Any

from django.http import Http404

from cies_app.adapter import User
from cies_app.measures import MEASURES
from cies_app.models import Assessment, Decision, Submission
from cies_app.models.findings import finding
from cies_app.services import access
from grading.registry import REGISTRY

# As many as a phone can show side by side.
MAX_RECORDINGS = 4
PLACES = sorted({measure.kept_in for measure in REGISTRY.values()})

State = Submission.State


@dataclass(frozen=True)
class Development:
    # Oldest first. A hand-in among them is released.
    recordings: list[Submission]
    # By measure, with a value for each recording.
    values: dict[str, list[float | None]]

    @property
    def decisions(self) -> list[Decision | None]:
        return [None if each.practice else each.decision for each in self.recordings]


def development_to(student: User, submission: Submission, left_out: Set[str]) -> Development | None:
    """Up to this one. An unreleased hand-in stays out: its measures would tell its verdict."""
    access.require_sight(student, submission)
    if submission.student != student:
        raise Http404
    own = Submission.objects.filter(assignment=submission.assignment_id, student=student)
    own = own.select_related("decision__criteria").order_by("attempt")
    runs = own.filter(practice=True, state=State.ASSESSED, looks_unusable=False)
    # Runs and hand-ins are numbered apart, so the clock only interleaves the two.
    every = [*merge(runs, own.filter(state=State.RELEASED), key=attrgetter("handed_in_at"))]
    if submission not in every[1:]:
        return None
    recordings = every[: every.index(submission) + 1][-MAX_RECORDINGS:]
    found = _measures_of(recordings)
    values = {name: [each.get(name) for each in found] for name in MEASURES if name not in left_out}
    return Development(
        recordings, {name: row for name, row in values.items() if row.count(None) < len(row) - 1}
    )


def _measures_of(recordings: list[Submission]) -> list[Mapping[str, Any]]:
    # A grade's own assessment, which a later one may have followed.
    keys = [(each.decision or each).serializable_value("assessment") for each in recordings]
    parts = Assessment.objects.filter(pk__in=keys).values_list("pk", *map(finding, PLACES))
    by_key = {
        key: {name: value for record in records for name, value in vars(record).items()}
        for key, *records in parts
    }
    return [by_key.get(key, {}) for key in keys]
