"""What a teacher chooses on an assignment's scale and rubric, and what CIES proposes."""

from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.grade_value import Choice, GradeValue
from cies_app.i18n.punctuation import listed
from cies_app.models import Decision, Grade, Grading, Submission
from cies_app.scheme import Scheme
from cies_app.services.marking.proposals import Evidence, Proposal, propose
from cies_app.services.marking.totals.inputs import Inputs, days_late

MAX_REASON_CHARACTERS = 2000
MAX_FEEDBACK_CHARACTERS = 10_000


@dataclass(frozen=True)
class Given(Choice):
    """A choice with its words, as a decision or a mark."""

    reason: str = ""
    comment: str = ""
    how: str = Decision.How.UNWATCHED
    # The total that the teacher had before them, if they had one.
    seen_points: Decimal | None = None

    def repeats(self, earlier: Grading) -> bool:
        was, typed = earlier.as_given, (self.reason.strip(), self.comment.strip())
        # The grade may be left to follow the level, and both to follow the points.
        follows = was.points is not None
        grade = self.grade or (was.grade if follows or was.level is not None else "")
        level = was.level if follows and self.level is None else self.level
        return (grade, level, *typed, *_marks(self)) == (
            *(was.grade, was.level, earlier.reason, earlier.comment),
            *_marks(was),
        )


def _marks(choice: Choice) -> tuple[Any, ...]:
    return choice.rubric, choice.typed_points, choice.adjustment, set(choice.comment_keys)


def _is_one_of(index: Any, levels: tuple[str, ...]) -> bool:
    return type(index) is int and 0 <= index < len(levels)


def checked_value(choice: Choice, scheme: Scheme, submission: Submission) -> GradeValue:
    """The grade follows the level or the points. A row without points may stay unmarked."""
    if scheme.max_points:
        return _checked_total(choice, running_total(choice, scheme, submission))
    if choice.typed_points is not None or choice.adjustment or choice.comment_keys:
        raise ValidationError(_("This assignment is not graded in points."))
    grade, level, scale = choice.grade, choice.level, scheme.scale
    if scale:
        if level is None or not _is_one_of(level, scale.levels):
            raise ValidationError({"level": _("Choose a level.")})
        if grade not in ("", scale.grade_at(level)):
            raise ValidationError({"level": _("This level does not give that grade.")})
        grade = scale.grade_at(level)
    elif level is not None:
        raise ValidationError(_("This assignment has no scale of levels."))
    if grade not in Grade.values:
        raise ValidationError({"grade": _("Choose a grade.")})
    _check_rubric(choice, scheme)
    return GradeValue(grade, level, dict(choice.rubric), scheme)


def running_total(choice: Choice, scheme: Scheme, submission: Submission) -> GradeValue:
    """What these marks come to. It has no points until all that they need is marked."""
    _check_rubric(choice, scheme)
    most, inputs = scheme.max_points or 0, Inputs.of(submission)
    if choice.typed_points is not None and not 0 <= choice.typed_points <= most:
        raise ValidationError({"points": _("Give from 0 to %(most)s points.") % {"most": most}})
    if abs(choice.adjustment) > most:
        refusal = _("An adjustment is at most %(most)s points either way.")
        raise ValidationError({"adjustment": refusal % {"most": most}})
    if not inputs.comments.keys() >= set(choice.comment_keys):
        raise ValidationError(_("This assignment has no such deduction or bonus."))
    marks = {each.name: getattr(choice, each.name) for each in fields(Choice)}
    return inputs.applied_to(replace(GradeValue(**marks, scheme=scheme), grade="", level=None))


def _checked_total(choice: Choice, value: GradeValue) -> GradeValue:
    if rows := value.unmarked_rows:
        titles = listed(row.title for row in rows)
        raise ValidationError(_("The total needs a level in: %(rows)s.") % {"rows": titles})
    if value.points is None:
        raise ValidationError({"points": _("Give the points.")})
    if choice.grade not in ("", value.grade) or choice.level not in (None, value.level):
        raise ValidationError({"points": _("These points do not give that grade.")})
    return value


def _check_rubric(choice: Choice, scheme: Scheme) -> None:
    rows = {row.key: row.levels for row in scheme.rubric}
    if not all(_is_one_of(index, rows.get(key, ())) for key, index in choice.rubric.items()):
        raise ValidationError(_("The rubric has no such row or level."))


def has_sure_verdict(submission: Submission) -> bool:
    """One that the teacher can see, and that CIES has not flagged for a close look."""
    flagged = submission.verdict_hidden or submission.look_closely
    return submission.verdict in Grade.values and not flagged


def needs_reason(value: GradeValue, submission: Submission) -> bool:
    """To overrule a sure verdict and its proposal. Lateness is its own reason."""
    grade = value.on_merit.grade
    if not has_sure_verdict(submission) or grade == submission.verdict:
        return False
    return grade != proposal_for(submission, value.scheme).on_merit.grade


def proposal_for(submission: Submission, scheme: Scheme) -> Proposal:
    """Nothing while the verdict is hidden."""
    if submission.verdict_hidden:
        return Proposal(obstacle=_("It is to be graded with the verdict hidden."))
    assessment, days = submission.assessment, 0
    if scheme.late_penalty:
        days = days_late(submission.assignment_id, [submission.student_id]).get(submission.pk, 0)
    evidence = Evidence.of(assessment and assessment.findings)
    return propose(assessment.verdict if assessment else "", evidence, scheme, days)
