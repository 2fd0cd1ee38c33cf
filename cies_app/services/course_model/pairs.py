"""Two judgements of one recording, side by side: what every figure of agreement starts from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, When

from cies_app.grade_value import GradeValue
from cies_app.models import Course, CriteriaVersion, Decision, Grade, Mark, Submission
from cies_app.models.findings import finding
from cies_app.scheme import Scheme
from cies_app.services.course_model.labels import bulk_decisions

# The key under which qualified and unqualified stand beside the scales and rubric rows.
GRADE = "grade"


@dataclass(frozen=True)
class Pair:
    student: str
    # Levels by key. They are compared where both sides have the key.
    given: Mapping[str, int]
    proposed: Mapping[str, int]
    decided_at: datetime
    # Empty for criteria.
    version: str = ""
    probability: float | None = None


def schemes_of(course: Course) -> dict[int, Scheme]:
    versions = CriteriaVersion.objects.filter(assignment__course=course).order_by("pk")
    return {version.pk: version.scheme for version in versions}


def with_verdicts(course: Course, schemes: Mapping[int, Scheme]) -> tuple[list[Pair], list[Pair]]:
    """Each decision with the assessment that it was made on: the blind ones, and all that stand.

    A blind mark still counts as one after a correction, which was made with the verdict in view.
    """
    finer = Q(level__isnull=False) | ~Q(rubric={}) | Q(points__isnull=False)
    decisions = (
        Decision.objects.filter(
            submission__assignment__course=course,
            submission__state=Submission.State.RELEASED,
            assessment__verdict__in=Grade.values,
        )
        .exclude(Exists(bulk_decisions().filter(pk=OuterRef("pk"))))
        # A result is large, so it is opened only where there are levels to compare.
        .annotate(proposals=Case(When(finer, then=finding("levels", "assessment"))))
        .order_by("pk")
    )
    blind: dict[Any, Pair] = {}
    standing = []
    for row in decisions.values(
        *("pk", "submission", "submission__student", "submission__decision", "how", "created_at"),
        *("criteria", *GradeValue.columns(), "proposals"),
        *("assessment__verdict", "assessment__probability", "assessment__model_version"),
    ):
        proposed = {key: each.level for key, each in (row["proposals"] or {}).items()}
        pair = Pair(
            student=str(row["submission__student"]),
            given=_levels(row, schemes),
            # An uploaded model calls its scale by the same key, so the verdict comes last.
            proposed=proposed | {GRADE: int(row["assessment__verdict"] == Grade.QUALIFIED)},
            decided_at=row["created_at"],
            version=row["assessment__model_version"],
            probability=row["assessment__probability"],
        )
        if row["how"] == Decision.How.BLIND:
            blind.setdefault(row["submission"], pair)
        if row["pk"] == row["submission__decision"]:
            standing.append(pair)
    return list(blind.values()), standing


def between_teachers(course: Course, schemes: Mapping[int, Scheme]) -> Iterator[Pair]:
    """The latest marks of the first two teachers of each double-marked submission."""
    marks = Mark.objects.filter(submission__assignment__course=course).order_by("pk")
    by_submission: dict[Any, dict[Any, Mapping[str, Any]]] = defaultdict(dict)
    for row in marks.values(
        *("submission", "submission__student", "teacher", "teacher_name", "created_at"),
        *("criteria", *GradeValue.columns()),
    ):
        by_submission[row["submission"]][row["teacher"] or row["teacher_name"]] = row
    for by_teacher in by_submission.values():
        if len(by_teacher) > 1:
            first, second, *_ = by_teacher.values()
            yield Pair(
                student=str(first["submission__student"]),
                given=_levels(first, schemes),
                proposed=_levels(second, schemes),
                decided_at=second["created_at"],
            )


def _levels(row: Mapping[str, Any], schemes: Mapping[int, Scheme]) -> dict[str, int]:
    value = GradeValue.from_row(row, schemes.get(row["criteria"], Scheme())).on_merit
    levels = {key: level for key, (level, _) in value.by_key.items()}
    return {GRADE: int(value.grade == Grade.QUALIFIED), **levels}
