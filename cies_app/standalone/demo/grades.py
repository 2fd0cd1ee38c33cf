"""The sample teacher grades the labelled samples as their analyses finish."""

import time

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from cies_app.models import Decision, Submission
from cies_app.services import review
from cies_app.standalone.demo.manifest import read_samples
from cies_app.standalone.demo.seed import TEACHER

State = Submission.State
POLL_SECONDS = 1
COMMENT = "A sample grade, set by this course's rule."
FAULTLESS = "You face the camera and speak without long pauses."
REASONS = {
    "turned_away": "You are turned away from the camera for most of the talk.",
    "long_pauses": "You stop for long pauses between your phrases.",
}


def grade_when_analysed() -> None:
    """Each step is read from the database, so an interrupted run is taken up where it stopped."""
    teacher = User.objects.get(username=TEACHER)
    while labelled().filter(state__in=[State.WAITING, State.ANALYSING]).exists():
        _release_labels(teacher)
        time.sleep(POLL_SECONDS)
    _release_labels(teacher)


def labelled() -> QuerySet[Submission]:
    students = [sample.student for sample in read_samples() if sample.label]
    return Submission.objects.filter(synthetic=True, student__username__in=students)


@transaction.atomic
def _release_labels(teacher: User) -> None:
    """A sample that the visitor graded first keeps their grade."""
    samples = {sample.file: sample for sample in read_samples()}
    for submission in labelled().filter(state=State.ASSESSED):
        sample = samples[submission.file_name]
        review.decide(
            teacher,
            submission,
            review.Seen.of(submission),
            review.Given(
                sample.label,
                reason=" ".join(REASONS[fault] for fault in sample.faults.split()) or FAULTLESS,
                comment=COMMENT,
                how=Decision.How.BULK,
            ),
            and_release=True,
        )
