"""Where double marking stands on one submission, and what that lets each teacher see."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import CharField, Count
from django.db.models.functions import Cast, Coalesce

from cies_app.adapter import User
from cies_app.models import Mark, Submission
from cies_app.services import access

# How many teachers gave a group of marks. One whose account is gone is known by their name.
MARKERS = Count(Coalesce(Cast("teacher", CharField()), "teacher_name"), distinct=True)


@dataclass(frozen=True)
class Marks:
    # Each marker's latest, in the order in which they first marked.
    standing: list[Mark]
    # Two independent marks are still to come, so no teacher sees another's mark or comments.
    sealed: bool

    def by(self, teacher: User) -> Mark | None:
        return next((mark for mark in self.standing if mark.teacher_id == teacher.pk), None)

    def shown_to(self, teacher: User) -> list[Mark]:
        return [each for each in self.standing if not self.sealed or each.teacher_id == teacher.pk]


def marks_on(submission: Submission) -> Marks:
    return access.remembered(("marks", submission.pk), lambda: _read_marks(submission))


def _read_marks(submission: Submission) -> Marks:
    marks = Mark.objects.filter(submission=submission).select_related("criteria").order_by("pk")
    latest = latest_of_each(marks)
    undecided = submission.assignment.double_marking and submission.decision_id is None
    return Marks(latest, sealed=undecided and len(latest) < 2)


def latest_of_each(oldest_first: Iterable[Mark]) -> list[Mark]:
    return list({mark.teacher_id or mark.teacher_name: mark for mark in oldest_first}.values())
