"""What is wrong with a recording, which its student may know before any grade."""

from typing import Any

from cies_app.models import Submission
from cies_app.services.scoring import standard_for


def problems_of(submission: Submission) -> list[dict[str, Any]]:
    """The quick check's, until the assessment has its own."""
    if submission.assessment:
        return submission.assessment.result["problems"]
    if not submission.early_problems:
        return []
    criteria = standard_for(submission).criteria
    return [problem for problem in submission.early_problems if criteria.minds(problem["code"])]


def needs_a_new_recording(submission: Submission) -> bool:
    if submission.state == Submission.State.RELEASED:
        return False
    return submission.looks_unusable or submission.state == Submission.State.REFUSED
