"""A released grade as the score that a platform is sent."""

from typing import Any

from cies_app.models import Grade, Submission
from cies_app.services.marking.totals.inputs import days_late

CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
# A score without points clears the LMS's.
NO_GRADE = {"activityProgress": "Initialized", "gradingProgress": "NotReady"}

Score = dict[str, Any]


def score_of(submission: Submission | None, *, pass_fail: bool) -> Score:
    if submission is None or submission.decision is None:
        return NO_GRADE
    value = submission.decision.counted
    given, most = (int(value.grade == Grade.QUALIFIED), 1) if pass_fail else value.score
    score: Score = {
        "scoreGiven": given,
        "scoreMaximum": most,
        "comment": submission.decision.label,
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
    }
    # With a time, the LMS could take a late penalty off a second time.
    if not (value.penalty or _is_excused(submission)):
        handed_in_at = submission.handed_in_at.isoformat(timespec="milliseconds")
        score["submission"] = {"submittedAt": handed_in_at}
    return score


def key_of(submission: Submission | None, *, pass_fail: bool) -> int | str:
    """It changes whenever the score does: with the decision, or with its level's value."""
    if submission is None or (decision := submission.decision) is None:
        return 0
    if pass_fail:
        return f"{decision.pk} as pass or fail"
    score = decision.counted.score
    return decision.pk if score == decision.as_given.score else f"{decision.pk} as {score}"


def could_pass_wrongly(submission: Submission | None) -> bool:
    """Canvas's Complete/Incomplete takes any score above 0 for complete."""
    value = submission.decision.counted if submission and submission.decision else None
    return value is not None and value.grade != Grade.QUALIFIED and value.number > 0


def withheld(score: Score) -> Score:
    """It clears the earlier score, and still tells of the hand-in and of the grade's name."""
    rest = {name: each for name, each in score.items() if not name.startswith("score")}
    return rest | {"gradingProgress": "PendingManual"}


def is_timed(score: Score) -> bool:
    return "submission" in score


def as_attempt(is_new: bool) -> Score:
    """Unless it is told otherwise, Canvas takes each score for a hand-in that is made now."""
    return {CANVAS_SUBMISSION: {"new_submission": is_new}}


def _is_excused(submission: Submission) -> bool:
    """A teacher's upload, or overdue work that is not late. By its time, the LMS would say late."""
    due_at = submission.assignment.due_at
    if submission.sent_by_name:
        return True
    if due_at is None or submission.handed_in_at <= due_at:
        return False
    return not days_late(submission.assignment_id, [submission.student_id])[submission.pk]
