"""The analysis as a marker may see it."""

from typing import Any

from cies_app.adapter import User
from cies_app.engine_sentences import translated_result
from cies_app.models import Submission
from cies_app.services.marking.seen import require_marker
from grading.assessment import Timeline

# What anyone who watches perceives. Not the measures: with their bands, they are the verdict.
PERCEIVED = ("media", "problems", "transcript", "reading", "oral_trained")
PERCEIVED_LANES = ("speech", "slide_changes")
EMPTY_LISTS = ("reasons", "checks", "advice", "moments", "influences", "look_closely")
EMPTY_MAPS = ("measures", "oral", "levels", "channel_effects")


def evidence_for(teacher: User, submission: Submission) -> dict[str, Any] | None:
    """The assessment's result, without all that gives a hidden verdict away."""
    require_marker(teacher, submission)
    if submission.assessment is None:
        return None
    result = translated_result(submission.assessment.result)
    if not submission.verdict_hidden:
        return result
    return {
        **{name: [] for name in EMPTY_LISTS},
        **{name: {} for name in EMPTY_MAPS},
        **{name: result[name] for name in PERCEIVED},
        "timeline": vars(Timeline()) | {name: result["timeline"][name] for name in PERCEIVED_LANES},
    }
