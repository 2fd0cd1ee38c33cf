"""Unreleased totals follow a change of points, lateness or saved comments. Released ones stay."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction

from cies_app.grade_value import GradeValue
from cies_app.models import Assignment, Decision, Grade, Mark, Submission
from cies_app.scheme import Scheme
from cies_app.services.marking.marks import latest_of_each, marks_on
from cies_app.services.marking.totals.inputs import Inputs, days_late, scored_comments

BATCH_SIZE = 200
_KEPT = (
    *("submission_id", "assessment_id", "file_sha256", "model_version", "reason", "comment"),
    *("how", "teacher_id", "teacher_name", "settled"),
)


def total_now(submission: Submission) -> GradeValue | None:
    """What its decision would come to today, if that is not what it says."""
    decision = submission.decision
    if decision is None or decision.points is None:
        return None
    marks = marks_on(submission).standing
    return _changed(decision, marks, decision.criteria.latest_scheme, Inputs.of(submission))


@transaction.atomic(savepoint=False)
def recalculate(assignment: Assignment, student_ids: Collection[Any] | None = None) -> int:
    """Adds a decision for each unreleased total that has changed. Returns how many."""
    unreleased = Submission.objects.filter(
        assignment=assignment,
        state=Submission.State.DECIDED,
        # Putting one back may release it again.
        withdrawn=False,
        **({} if student_ids is None else {"student__in": student_ids}),
    )
    in_points = unreleased.filter(decision__points__isnull=False)
    keys = list(in_points.order_by("pk").values_list("pk", flat=True))
    batches = (keys[start : start + BATCH_SIZE] for start in range(0, len(keys), BATCH_SIZE))
    locking = unreleased.select_for_update(no_key=True).order_by("pk")
    return sum(_recalculate(assignment, list(locking.filter(pk__in=each))) for each in batches)


def _recalculate(assignment: Assignment, submissions: list[Submission]) -> int:
    version, comments = assignment.current_criteria(), scored_comments(assignment.pk)
    days = days_late(assignment.pk, {each.student_id for each in submissions})
    standing = Decision.objects.filter(points__isnull=False).prefetch_related("criteria")
    decisions = standing.in_bulk([each.decision_id for each in submissions])
    marks, given = defaultdict(list), Mark.objects.filter(submission__in=submissions)
    for mark in given.prefetch_related("criteria").order_by("pk"):
        marks[mark.serializable_value("submission")].append(mark)
    added = {}
    for submission in submissions:
        if (decision := decisions.get(submission.decision_id)) is None:
            continue
        inputs, own = Inputs(days[submission.pk], comments), latest_of_each(marks[submission.pk])
        if value := _changed(decision, own, version.scheme, inputs):
            verdict = submission.verdict
            added[submission] = Decision(
                **{name: getattr(decision, name) for name in _KEPT},
                **value.as_row(),
                criteria=version if value.scheme == version.scheme else decision.criteria,
                overrides=verdict in Grade.values and value.on_merit.grade != verdict,
                recalculated=True,
            )
    Decision.objects.bulk_create(added.values())
    for submission, decision in added.items():
        submission.decision = decision
    Submission.objects.bulk_update(added, ["decision"])
    return len(added)


def _changed(
    decision: Decision, marks: Iterable[Mark], latest: Scheme, inputs: Inputs
) -> GradeValue | None:
    """Marks that the latest scheme cannot total stay on the one that they were given on."""
    given = decision.as_given
    agreed = [mark.as_given for mark in marks if decision.settled == Decision.Settled.AGREED]
    for scheme in (latest, given.scheme):
        first, *others = values = [inputs.applied_on(scheme, v) for v in agreed or [given]]
        if all(each.points is not None for each in values):
            value = first.mean_with(others[0]) if others else first
            return value if _account(value) != _account(given) else None
    return None


def _account(value: GradeValue) -> tuple[Any, ...]:
    """All that a student reads of a total, whatever the wording of the levels."""
    letter = value.level_ids.get("")
    figures = (value.points, value.scheme.max_points, value.earned, value.penalty)
    return (*figures, value.grade, letter, value.scored_comments)
