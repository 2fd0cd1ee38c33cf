"""What a change to an assignment would do to the marking under way. A teacher confirms it first."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from cies_app.grade_value import GradeValue
from cies_app.models import Assignment, Mark, Submission
from cies_app.models.submissions import HANDED_IN
from cies_app.scheme import Part, RubricRow, Scheme
from cies_app.services.assignments.level_values import revalued_by
from cies_app.services.assignments.rewording import new_rows

DROP_MARKS = "drop_marks"
SHOW_NAMES = "show_names"
CHANGE_POINTS = "change_points"
KINDS = (DROP_MARKS, SHOW_NAMES, CHANGE_POINTS)


@dataclass(frozen=True)
class Consequence:
    kind: str
    sentence: str
    # A removed row, and the new rows of which one may be that row under another title.
    row: RubricRow | None = None
    successors: tuple[RubricRow, ...] = ()


class Unconfirmed(ValidationError):
    def __init__(self, consequences: list[Consequence]) -> None:
        super().__init__(" ".join(each.sentence for each in consequences), code="conflict")
        self.consequences = consequences


def require_confirmed(consequences: list[Consequence], confirmed: Collection[str]) -> None:
    """Each is confirmed by its kind, or by its very sentence, which covers nothing else."""
    if any(each.kind not in confirmed and each.sentence not in confirmed for each in consequences):
        raise Unconfirmed(consequences)


def of_showing_names(assignment: Assignment) -> Iterator[Consequence]:
    done = (Submission.State.RELEASED, Submission.State.REFUSED)
    if Submission.objects.filter(HANDED_IN, assignment=assignment).exclude(state__in=done).exists():
        sentence = _(
            "Some grades are not released yet, and every marker will see whose work they are "
            "marking. The audit log records that you showed the names."
        )
        yield Consequence(SHOW_NAMES, sentence)


def of_new_scheme(assignment: Assignment, before: Scheme, after: Scheme) -> Iterator[Consequence]:
    points_change = before.max_points != after.max_points
    if points_change:
        yield from _of_new_points(assignment, before, after)
    yield from _of_new_values(assignment, after)
    kept = after.places_of([before])
    removed = [
        (part, index)
        for part in before.parts.values()
        for index in range(len(part.levels))
        if (part.key, index) not in kept
        # What was said of the points covers a scale that goes with them.
        and (isinstance(part, RubricRow) or after.scale or not points_change)
    ]
    marked = _marked(assignment) if removed else {}
    on_removed_rows: dict[RubricRow, set[Any]] = defaultdict(set)
    for part, index in removed:
        if not (submissions := marked.get((part.id, part.level_ids[index]))):
            continue
        if isinstance(part, RubricRow) and part.id not in after.parts:
            on_removed_rows[part] |= submissions
        else:
            yield Consequence(DROP_MARKS, _level_removed(part, index, len(submissions)))
    for row, submissions in on_removed_rows.items():
        sentence = ngettext(
            "This removes the row “%(row)s”, which is marked on %(count)d submission.",
            "This removes the row “%(row)s”, which is marked on %(count)d submissions.",
            len(submissions),
        ) % {"row": row.title, "count": len(submissions)}
        yield Consequence(DROP_MARKS, sentence, row, tuple(new_rows(after, before)))


def _of_new_points(assignment: Assignment, before: Scheme, after: Scheme) -> Iterator[Consequence]:
    has_marks = Exists(Mark.objects.filter(submission=OuterRef("pk")))
    work = Submission.objects.filter(Q(decision__isnull=False) | has_marks, assignment=assignment)
    if not (count := work.count()):
        return
    if before.max_points and after.max_points:
        sentence = ngettext(
            "%(count)d submission is marked out of %(before)s. It will be out of %(after)s only if "
            "it is unreleased and its points come from the rubric.",
            "%(count)d submissions are marked out of %(before)s. Each will be out of %(after)s "
            "only if it is unreleased and its points come from the rubric.",
            count,
        )
    else:
        sentence = ngettext(
            "%(count)d submission was graded another way, and stays so until you regrade it.",
            "%(count)d submissions were graded another way, and stay so until you regrade them.",
            count,
        )
    about = {"count": count, "before": before.max_points, "after": after.max_points}
    yield Consequence(CHANGE_POINTS, sentence % about)


def _of_new_values(assignment: Assignment, after: Scheme) -> Iterator[Consequence]:
    if count := revalued_by(assignment, after).filter(state=Submission.State.RELEASED).count():
        sentence = ngettext(
            "%(count)d released grade keeps its level, but will count for another number in the "
            "gradebook and in a connected LMS.",
            "%(count)d released grades keep their levels, but will count for other numbers in the "
            "gradebook and in a connected LMS.",
            count,
        )
        yield Consequence(CHANGE_POINTS, sentence % {"count": count})


def _level_removed(part: Part, index: int, count: int) -> str:
    about = {"level": part.levels[index], "count": count}
    if isinstance(part, RubricRow):
        return ngettext(
            "This removes “%(level)s” from “%(row)s”, and %(count)d submission has that level.",
            "This removes “%(level)s” from “%(row)s”, and %(count)d submissions have that level.",
            count,
        ) % (about | {"row": part.title})
    return (
        ngettext(
            "This removes “%(level)s” from the scale, and %(count)d submission has that grade.",
            "This removes “%(level)s” from the scale, and %(count)d submissions have that grade.",
            count,
        )
        % about
    )


def _marked(assignment: Assignment) -> dict[tuple[str, str], set[Any]]:
    """The submissions that have each level, in a decision or in a mark that waits for one."""
    decided = Submission.objects.filter(assignment=assignment, decision__isnull=False)
    marks = Mark.objects.filter(submission__assignment=assignment, submission__decision=None)
    latest = {
        (row["submission"], row["teacher_name"]): row
        for row in marks.order_by("pk").values(
            "submission", "teacher_name", "criteria", *GradeValue.columns()
        )
    }
    schemes = assignment.schemes()
    values = [
        (row["pk"], GradeValue.from_row(row, schemes[row["decision__criteria"]], "decision__"))
        for row in decided.values("pk", "decision__criteria", *GradeValue.columns("decision__"))
    ] + [
        (row["submission"], GradeValue.from_row(row, schemes[row["criteria"]]))
        for row in latest.values()
    ]
    marked = defaultdict(set)
    for submission, value in values:
        for level in value.level_ids.items():
            marked[level].add(submission)
    return marked
