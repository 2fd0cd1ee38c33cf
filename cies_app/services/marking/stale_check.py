"""No grade is given from a page that no longer holds, so nothing is overwritten unseen."""

from dataclasses import dataclass
from typing import Self

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils.translation import gettext as _

from cies_app.adapter import Role, User
from cies_app.models import CriteriaVersion, Submission
from cies_app.services import access


@dataclass(frozen=True)
class Seen:
    """The keys of the assessment, the decision and the criteria version on the teacher's page."""

    assessment: int | None
    decision: int | None
    # Whose scale and rubric the page offered. `None` stands for the current version.
    criteria: int | None = None

    @classmethod
    def of(cls, submission: Submission) -> Self:
        return cls(submission.assessment_id, submission.decision_id)


class StalePage(ValidationError):
    """What the teacher saw no longer stands."""


def require_marker(teacher: User, submission: Submission) -> None:
    access.require(Role.TEACHER, teacher, submission.assignment.course)
    if not submission.is_hand_in:
        raise Http404


def locked(teacher: User, submission: Submission) -> Submission:
    """The row as it is now, locked until the transaction ends."""
    require_marker(teacher, submission)
    return Submission.objects.select_for_update(no_key=True).get(pk=submission.pk)


def require_unchanged(current: Submission, seen: Seen) -> None:
    if current.withdrawn:
        raise StalePage(_("This hand-in is withdrawn, so it cannot be graded."))
    if current.decision_id != seen.decision:
        raise StalePage(_("A decision was saved since you opened this page. Look at it first."))
    # A hidden verdict played no part in the grade, so a new one changes nothing.
    if current.assessment_id != seen.assessment and not current.verdict_hidden:
        raise StalePage(_("This was scored again since you opened it. Look at the verdict first."))


def criteria_to_grade_by(current: Submission, seen: Seen) -> CriteriaVersion:
    """The assessment's own version, unless the scale or the rubric has changed since."""
    latest = current.assignment.current_criteria()
    if seen.criteria not in (None, latest.pk):
        versions = CriteriaVersion.objects.filter(assignment=current.assignment)
        offered = versions.filter(pk=seen.criteria).first()
        if offered is None or offered.scheme != latest.scheme:
            raise StalePage(_("The scale or the rubric has changed. Choose the grade again."))
    assessment = current.assessment
    same = assessment is not None and assessment.criteria.scheme == latest.scheme
    return assessment.criteria if same and assessment else latest
