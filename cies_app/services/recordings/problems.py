"""What is wrong with a recording, which its student may know before any grade."""

from cies_app.i18n.engine_messages import translated
from cies_app.models import Submission
from cies_app.services.scoring import standard_for
from grading.assessment import Problem
from grading.stored.assessments import from_json


def problems_of(submission: Submission) -> list[Problem]:
    """The quick check's, until the assessment has its own."""
    if submission.assessment:
        return [*submission.assessment.findings.problems]
    if not submission.early_problems:
        return []
    criteria = standard_for(submission).criteria
    early = from_json(submission.early_problems, tuple[Problem, ...], translated)
    return [problem for problem in early if criteria.considers(problem.code)]


def has_a_fault(submission: Submission) -> bool:
    """Work that only a teacher can judge, as under an accommodation, is no worse a recording."""
    return any(problem.code != "unmeasured" for problem in problems_of(submission))


def passed_the_check(submission: Submission) -> bool | None:
    """None until the recording has been checked."""
    if submission.looks_unusable or submission.state == Submission.State.REFUSED:
        return False
    return True if submission.assessment_id or submission.early_problems is not None else None


def needs_a_new_recording(submission: Submission) -> bool:
    if submission.request:
        return True
    if submission.state == Submission.State.RELEASED:
        return False
    return submission.looks_unusable or submission.state == Submission.State.REFUSED
