"""What a teacher chooses on an assignment's scale and rubric, and what the model proposes."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from cies_app.grade_value import Choice, GradeValue
from cies_app.models import Decision, Grade, Grading, Submission
from cies_app.scheme import Scheme

MAX_REASON_CHARACTERS = 2000
MAX_FEEDBACK_CHARACTERS = 10_000


@dataclass(frozen=True)
class Given(Choice):
    """A choice with its words, as a decision or a mark."""

    reason: str = ""
    comment: str = ""
    how: str = Decision.How.UNWATCHED

    def repeats(self, earlier: Grading) -> bool:
        # With a scale, the grade may be left to follow the level.
        grade = self.grade or (earlier.grade if earlier.level is not None else "")
        return (grade, self.level, self.rubric, self.reason.strip(), self.comment.strip()) == (
            *(earlier.grade, earlier.level, earlier.rubric),
            *(earlier.reason, earlier.comment),
        )


def _is_one_of(index: Any, levels: tuple[str, ...]) -> bool:
    return type(index) is int and 0 <= index < len(levels)


def checked_choice(choice: Choice, scheme: Scheme) -> Choice:
    """With a scale, the grade follows the level. Rows of the rubric may stay unmarked."""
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
    rows = {row.key: row.levels for row in scheme.rubric}
    if not all(_is_one_of(index, rows.get(key, ())) for key, index in choice.rubric.items()):
        raise ValidationError(_("The rubric has no such row or level."))
    return Choice(grade, level, dict(choice.rubric))


def proposal_for(submission: Submission, scheme: Scheme) -> GradeValue:
    """Nothing while the verdict is hidden, and no level that contradicts the verdict."""
    assessment, scale = submission.assessment, scheme.scale
    if submission.verdict_hidden or assessment is None or assessment.verdict not in Grade.values:
        return GradeValue()
    levels = {key: each.level for key, each in assessment.findings.levels.items()}
    level = levels.get(scale.key) if scale else None
    if scale and level is not None and scale.grade_at(level) != assessment.verdict:
        level = None
    rows = {row.key: levels[row.key] for row in scheme.rubric if row.key in levels}
    return GradeValue(assessment.verdict, level, rows, scheme)
