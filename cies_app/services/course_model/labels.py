"""The grades that a model may learn from. They are read afresh, so deleted work is no label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db.models import Exists, OuterRef, Q, QuerySet

from cies_app.grade_value import GradeValue
from cies_app.mark_steps import MarkSteps
from cies_app.models import (
    Accommodation,
    Course,
    CriteriaVersion,
    Decision,
    Grade,
    Submission,
    Verdict,
)
from cies_app.models.findings import finding
from cies_app.models.submissions import PAST_VIDEO
from cies_app.scheme import Place, Scheme
from cies_app.services.imports.matching import Matcher, students_of
from grading.criteria import Criteria

# The newest are kept. This bounds a try's time and the scratch space that it needs.
MAX_LABELS = 1000
PAST = "past:"


@dataclass(frozen=True)
class Label:
    submission: UUID
    course: UUID
    assignment: UUID
    sha256: str
    # The name in the storage.
    features: str
    synthetic: bool
    student: str
    qualified: bool
    # By the key of each scale and rubric row: the level given, and how many there are.
    levels: Mapping[str, tuple[int, int]]
    # Given without a verdict in view.
    blind: bool
    # Then it trains nothing, and only tests a candidate.
    in_bulk: bool
    graded_at: datetime
    # Its length, key terms or text to read were not as asked.
    misses_the_task: bool
    # Those now in force for its assignment.
    criteria: Criteria

    @property
    def can_teach(self) -> bool:
        """A model is not told what was asked, and would blame such a fail on what it can see."""
        return self.qualified or not self.misses_the_task


def bulk_decisions() -> QuerySet[Decision]:
    """With those that only save one again, as to add a comment, while nobody has watched."""
    of_that_work = Decision.objects.filter(submission=OuterRef("submission"))
    same_level = Q(level=None) | Q(level=OuterRef("level"))
    same_level &= Q(points=None) | Q(points=OuterRef("points"))
    return Decision.objects.filter(
        Exists(of_that_work.filter(same_level, how=Decision.How.BULK, grade=OuterRef("grade"))),
        ~Exists(of_that_work.filter(how=Decision.How.WATCHED, pk__lte=OuterRef("pk"))),
    )


def labels_of(course: Course) -> list[Label]:
    """Those of every course that shares its model, oldest first."""
    return [label for label in _grades_of(course) if not label.in_bulk]


def confirmations_of(course: Course) -> list[Label]:
    """The newest that were made in bulk.

    Where teachers mark the wrong verdicts by hand and confirm the rest, the labels alone would
    crown a model that always says the opposite.
    """
    return [label for label in _grades_of(course) if label.in_bulk][-MAX_LABELS:]


def _grades_of(course: Course) -> list[Label]:
    pool = course.pool()
    versions = list(CriteriaVersion.objects.filter(assignment__course__in=pool).order_by("number"))
    in_force = {each.serializable_value("assignment"): each.criteria for each in versions}
    # A model judges presentations, so it learns nothing from oral work.
    schemes = {each.pk: each.scheme for each in versions if not each.criteria.oral}
    judged = (
        Submission.objects.filter(assignment__course__in=pool, verdict__in=Grade.values)
        .filter(assignment__in=[key for key, criteria in in_force.items() if not criteria.oral])
        .exclude(features="")
    )
    labels = [*_decided(judged, schemes, in_force), *_imported(judged, in_force)]
    moves = _moves(versions)
    labels = [replace(label, levels=_on_latest_scheme(label, moves)) for label in labels]
    labels.sort(key=lambda label: (label.graded_at, label.sha256))
    # One file under two names would lie on both sides of a split. Its latest label stands.
    latest = {label.sha256: label for label in sorted(labels, key=lambda each: not each.in_bulk)}
    return [label for label in labels if latest[label.sha256] is label and label.can_teach]


def _moves(versions: Iterable[CriteriaVersion]) -> dict[Any, tuple[Scheme, dict[Place, Place]]]:
    """By assignment: its latest scheme, and where each earlier level is in that."""
    schemes = defaultdict(list)
    for version in versions:
        schemes[version.serializable_value("assignment")].append(version.scheme)
    return {key: (each[-1], each[-1].places_of(each)) for key, each in schemes.items()}


def _on_latest_scheme(
    label: Label, moves: Mapping[Any, tuple[Scheme, dict[Place, Place]]]
) -> dict[str, tuple[int, int]]:
    """Beside the levels as given, since other assignments may still use those."""
    scheme, places = moves[label.assignment]
    moved = dict(filter(None, (places.get((key, at)) for key, (at, _) in label.levels.items())))
    level, scale = moved.get(scheme.scale.key) if scheme.scale else None, scheme.scale
    # The pass mark has moved past this level, which would now contradict the grade.
    if scale and level is not None and (level >= scale.pass_from) != label.qualified:
        level = None
    return {**label.levels, **GradeValue("", level, moved, scheme).by_key}


def ready_for_training(course: Course, labels: list[Label]) -> list[Label]:
    """With their accommodations, and with one key for a student who came back."""
    granted = Accommodation.objects.filter(course__in=course.pool())
    waived_now = {
        (its_course, str(student)): waived
        for its_course, student, waived in granted.values_list("course", "student", "waived")
    }
    chosen = Submission.objects.filter(pk__in=[label.submission for label in labels])
    waived_then = dict(chosen.values_list("pk", finding("waived", "decision__assessment")))
    accounts = _accounts(course, {label.student for label in labels})

    def ready(label: Label) -> Label:
        student = accounts.get(label.student, label.student)
        waived = {
            *waived_now.get((label.course, student), ()),
            *(waived_then.get(label.submission) or ()),
        }
        criteria = replace(label.criteria, waived=tuple(sorted(waived)))
        return replace(label, student=student, criteria=criteria)

    return [ready(label) for label in labels]


def pass_marks(course: Course) -> dict[str, int]:
    """The lowest qualified level of each scale that the pool has used, by the scale's key."""
    versions = CriteriaVersion.objects.filter(assignment__course__in=course.pool())
    scales = (
        scale for each in versions for scale in (each.scheme.scale, MarkSteps.of(each.scheme))
    )
    return {scale.key: scale.pass_from for scale in scales if scale}


def _accounts(course: Course, students: set[str]) -> dict[str, str]:
    if not (past := [student for student in students if student.startswith(PAST)]):
        return {}
    users = {key: user for each in course.pool() for key, user in students_of(each).items()}
    left = get_user_model()._default_manager.filter(pk__in=students.difference(past, users))
    matcher = Matcher.of([*users.values(), *left], course)
    return {each: key for each in past if (key := matcher.named(each.removeprefix(PAST)))}


_OF_THE_FILE = ("pk", "assignment__course", "assignment", "sha256", "features", "synthetic")
_OFF_TASK = "assessment__misses_the_task"


def _decided(
    judged: QuerySet[Submission], schemes: Mapping[int, Scheme], in_force: Mapping[Any, Criteria]
) -> Iterator[Label]:
    released = (
        judged.filter(state=Submission.State.RELEASED, decision__isnull=False)
        .exclude(decision__assessment__verdict=Verdict.CANNOT_ASSESS)
        .annotate(in_bulk=Exists(bulk_decisions().filter(pk=OuterRef("decision"))))
    )
    of_the_decision = ("criteria", *GradeValue.columns(), "how", "created_at", _OFF_TASK)
    columns = ("student", *(f"decision__{name}" for name in of_the_decision))
    for row in released.values(*_OF_THE_FILE, *columns, "in_bulk"):
        if (scheme := schemes.get(row["decision__criteria"])) is not None:
            value = GradeValue.from_row(row, scheme, "decision__").on_merit
            yield _label(
                row,
                student=str(row["student"]),
                qualified=value.grade == Grade.QUALIFIED,
                levels=value.by_key,
                blind=row["decision__how"] == Decision.How.BLIND,
                in_bulk=row["in_bulk"],
                graded_at=row["decision__created_at"],
                misses_the_task=bool(row[f"decision__{_OFF_TASK}"]),
                criteria=in_force[row["assignment"]],
            )


def _imported(judged: QuerySet[Submission], in_force: Mapping[Any, Criteria]) -> Iterator[Label]:
    of_the_sheet = ("student_name", "qualified", "levels", "graded_at")
    columns = (_OFF_TASK, *(f"past_video__{name}" for name in of_the_sheet))
    for row in judged.filter(PAST_VIDEO).values(*_OF_THE_FILE, *columns):
        yield _label(
            row,
            student=PAST + row["past_video__student_name"],
            qualified=row["past_video__qualified"],
            levels={key: tuple(given) for key, given in row["past_video__levels"].items()},
            blind=True,
            in_bulk=False,
            graded_at=row["past_video__graded_at"],
            misses_the_task=row[_OFF_TASK],
            criteria=in_force[row["assignment"]],
        )


def _label(row: Mapping[str, Any], **grade: Any) -> Label:
    return Label(*(row[name] for name in _OF_THE_FILE), **grade)
