"""Saving the totals of all the work whose rows have been marked."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.grade_value import GradeValue
from cies_app.models import Assignment, Decision, QueueEntry, Submission
from cies_app.services import double_marking, review
from cies_app.services.by_point.levels import levels_given
from cies_app.services.by_point.questions import answers_to, questions_of
from cies_app.services.marking.grades import running_total
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import Seen, StalePage
from cies_app.services.marking.totals.inputs import days_late
from cies_app.services.queues.bulk import Outcome, with_each
from cies_app.services.queues.queue import to_be_marked_by
from cies_app.services.shared.names import name_for_markers
from cies_app.services.ticking.ticks import past_ticks

TOTALS_AT_ONCE = 100


@dataclass(frozen=True)
class Total:
    submission: Submission
    name: str
    value: GradeValue
    seen: Seen


class Shown(NamedTuple):
    """What the teacher had before them of one total."""

    seen: Seen
    points: Decimal


def fully_marked(teacher: User, assignment: Assignment) -> QuerySet[QueueEntry]:
    """With a level in every row. There is none unless the rubric adds up to the grade."""
    rows = [each for each in questions_of(teacher, assignment) if each.row]
    entries = to_be_marked_by(teacher, assignment)
    if not assignment.current_criteria().scheme.scored_rows:
        return entries.none()
    answers = (answers_to(teacher, row).filter(submission=OuterRef("pk")) for row in rows)
    return entries.filter(*map(Exists, answers)).order_by("rank", "handed_in_at", "submission_id")


def totals_of(teacher: User, assignment: Assignment) -> list[Total]:
    keys = list(fully_marked(teacher, assignment).values_list("pk", flat=True)[:TOTALS_AT_ONCE])
    version = assignment.current_criteria()
    scheme, totals = version.scheme, []
    work = Submission.objects.select_related("student").in_bulk(keys)
    levels = levels_given(teacher, assignment, scheme, keys)
    days = days_late(assignment.pk, [each.student_id for each in work.values()])
    for key, submission in work.items():
        value = GradeValue(rubric=levels[key].rubric, scheme=scheme, days_late=days.get(key, 0))
        if value.can_be_totalled:
            name = name_for_markers(submission.student, assignment)
            seen = Seen(submission.assessment_id, None, version.pk)
            totals.append(Total(submission, name, value.totalled(), seen))
    return sorted(totals, key=lambda each: each.name)


def save_totals(teacher: User, assignment: Assignment, shown: Mapping[UUID, Shown]) -> Outcome:
    """As decisions or, under double marking, as the teacher's marks. Nothing is released."""
    scheme = assignment.current_criteria().scheme

    def save_one(current: Submission) -> None:
        marks = marks_on(current)
        if marks.by(teacher) or len(marks.standing) > 1:
            raise StalePage(_("It has been marked since you opened this page."))
        levels = levels_given(teacher, assignment, scheme, [current.pk])[current.pk]
        how = Decision.How.WATCHED if levels.played else Decision.How.UNWATCHED
        seen, points = shown[current.pk]
        given = review.Given(rubric=levels.rubric, how=how)
        if running_total(given, scheme, current).points != points:
            raise StalePage(_("Its total has changed since you opened this page."))
        save = double_marking.give_mark if marks.sealed else review.decide
        try:
            save(teacher, current, past_ticks(current, seen), given)
        except ValidationError as refusal:
            if "reason" in getattr(refusal, "error_dict", ()):
                cause = _("This total overrules a sure verdict. Give your reason at the desk.")
                raise ValidationError(cause) from None
            raise

    return with_each(teacher, assignment, shown, save_one)
