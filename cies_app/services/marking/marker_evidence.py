"""The analysis as a marker may see it."""

from cies_app.adapter import User
from cies_app.models import Submission
from cies_app.services.marking.stale_check import require_marker
from grading.assessment import Assessment
from grading.audiences import SeenBy, shown_to


def evidence_for(teacher: User, submission: Submission) -> Assessment | None:
    """The assessment's findings, without all that gives a hidden verdict away."""
    require_marker(teacher, submission)
    if submission.assessment is None:
        return None
    audience = SeenBy.VIEWER if submission.verdict_hidden else SeenBy.MARKER
    return shown_to(audience, submission.assessment.findings)
