"""A first draft of the comment for the student, from the teacher's marks, ticks and comments."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from cies_app.adapter import User
from cies_app.grade_value import Choice, GradeValue
from cies_app.models import Grade, Submission
from cies_app.services.marking import comment_release, grades
from cies_app.services.marking.comments import comments_on
from cies_app.services.marking.marks import marks_on
from cies_app.services.marking.stale_check import require_marker
from cies_app.services.students.feedback import advice_from
from cies_app.services.students.points import ToldPoints
from cies_app.services.students.summary import Remark, Summary, height_of, summary_of
from cies_app.services.ticking.rows import point_rows
from grading.judging.content import CONTENT_CHECKS
from grading.units import clock

MAX_COMMENTS = 5
MAX_COMMENT_CHARACTERS = 300


@dataclass(frozen=True)
class Draft:
    text: str
    # It would say more with `name_points`.
    withholds_points: bool


def draft_feedback(
    teacher: User, submission: Submission, choice: Choice | None = None, name_points: bool = False
) -> Draft:
    """`choice` need not be saved or complete. Without one, it is what the desk opens with.

    Points that students cannot see are named only with `name_points`.
    """
    require_marker(teacher, submission)
    value = _standing(teacher, submission) if choice is None else _so_far(choice, submission)
    rows = point_rows(teacher, submission)
    found = ToldPoints(
        tuple(row.result for row in rows if not row.misconception),
        tuple(row.result for row in rows if row.misconception),
    )
    summary = in_full = summary_of(value, found)
    if not (name_points or submission.assignment.share_points):
        summary = summary_of(value, found, name_points=False)
    timed = (_("At these moments:"), tuple(_comments(teacher, submission))[:MAX_COMMENTS])
    blocks = [
        summary.opening,
        *(_listed(*section) for section in (*summary.sections, timed)),
        _listed(_("On delivery:"), tuple(_delivery(submission, value, summary))[:1]),
    ]
    return Draft(_within_limit("\n\n".join(filter(None, blocks))), summary != in_full)


def _standing(teacher: User, submission: Submission) -> GradeValue:
    if given := submission.decision or marks_on(submission).by(teacher):
        return given.value
    return grades.proposal_for(submission, submission.assignment.current_criteria().scheme)


def _so_far(choice: Choice, submission: Submission) -> GradeValue:
    scheme = submission.assignment.current_criteria().scheme
    has_grade = not scheme.max_points and (choice.grade or choice.level is not None)
    return (grades.checked_value if has_grade else grades.running_total)(choice, scheme, submission)


def _comments(teacher: User, submission: Submission) -> Iterator[Remark]:
    """Their own written ones, less those that moderation keeps from the student."""
    moderated = comment_release.need_choosing(submission, submission.decision)
    for each in comments_on(teacher, submission):
        is_sent = each.released or each.approved or not moderated
        if each.author_id == teacher.pk and is_sent and not each.voice and each.seconds is not None:
            text = Truncator(each.text).chars(MAX_COMMENT_CHARACTERS)
            yield Remark(text, (each.seconds, each.seconds))


def _delivery(submission: Submission, value: GradeValue, summary: Summary) -> Iterator[Remark]:
    """The most telling first. Praise needs a pass with no weak row."""
    assessment = submission.assessment
    if assessment is None or submission.verdict_hidden or not summary.grade:
        return
    advice = advice_from(submission, assessment, summary.grade)
    if summary.grade == Grade.UNQUALIFIED:
        for check in assessment.findings.checks:
            if check.met is False and check.measure not in CONTENT_CHECKS | advice.left_out:
                yield Remark(check.message)
    pointers = summary.kept_apart(advice.pointers)
    if summary.grade != Grade.QUALIFIED or any(height_of(row) < 0.5 for row in value.rubric_rows):
        pointers = replace(pointers, strengths=())
    for each in (*pointers.next_steps, *pointers.strengths):
        yield Remark(each.message, each.span)


def _listed(heading: str, remarks: tuple[Remark, ...]) -> str:
    def line(remark: Remark) -> str:
        time = [] if remark.seconds is None else [clock(remark.seconds)]
        return " ".join(["•", *time, *remark.text.split()])

    return "\n".join([heading, *map(line, remarks)]) if remarks else ""


def _within_limit(text: str) -> str:
    if len(text) <= grades.MAX_FEEDBACK_CHARACTERS:
        return text
    return text[: grades.MAX_FEEDBACK_CHARACTERS].rpartition("\n•")[0]
