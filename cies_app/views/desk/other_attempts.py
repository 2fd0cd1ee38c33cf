"""What a submission's page says about it among its student's other attempts."""

from typing import Any

from cies_app.adapter import User
from cies_app.models import Submission
from cies_app.services.students.attempts import attempts_beside, counting_of, graded_of


def among_attempts(user: User, submission: Submission) -> dict[str, Any]:
    attempts = attempts_beside(user, submission)
    return {
        "attempts": attempts,
        "this": next(each for each in attempts if each.submission == submission),
        "counting": counting_of(attempts),
        "graded": graded_of(attempts),
    }
