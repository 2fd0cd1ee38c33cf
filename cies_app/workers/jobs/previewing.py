"""The job that tells a student of a recording's problems while there is time to record again."""

from collections.abc import Callable, Iterable

from cies_app.models import Submission
from cies_app.services.hand_in import recording_limits
from cies_app.services.mail import notices
from cies_app.services.scoring import standard_for
from cies_app.workers.runtime.engine import engine_for
from cies_app.workers.runtime.files import original
from cies_app.workers.runtime.leases import Lease
from grading.assessment import Problem
from grading.errors import RefusedRecording
from grading.features.reliability import BARRING_PROBLEMS, PARTIAL_PROBLEMS
from grading.stored.assessments import as_json
from grading.stored.messages import store_message

PATIENCE_SECONDS = 120
UNREADABLE = "unreadable"


def preview(lease: Lease, on_progress: Callable[[float], None]) -> None:
    submission = lease.submission
    problems = () if submission.assessment_id else _look(lease)
    with lease.finishing():
        # An analysis that finished first has the last word.
        Submission.objects.filter(pk=submission.pk, assessment=None).update(
            early_problems=as_json(problems, store_message),
            looks_unusable=_looks_unusable(problems),
        )
        notices.recording_checked(submission)


def _looks_unusable(problems: Iterable[Problem]) -> bool:
    return any(
        problem.code in {*BARRING_PROBLEMS, *PARTIAL_PROBLEMS, UNREADABLE} for problem in problems
    )


def _look(lease: Lease) -> tuple[Problem, ...]:
    criteria = standard_for(lease.submission).criteria
    with original(lease.submission) as path:
        try:
            return engine_for(lease.job).call(
                "grading:preview",
                path,
                recording_limits(),
                criteria,
                patience_seconds=PATIENCE_SECONDS,
            )
        except RefusedRecording as refusal:
            # Only the analysis refuses a hand-in for good.
            return (Problem(UNREADABLE, 0, 0, refusal.cause),)
