"""Grades the labelled samples once they are analysed, and trains their course's model on them.

No weights ship with the demo, so its model always matches the engine that runs it.
"""

import logging
import time
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

import grading
from cies_app.models import CourseModel, Decision, Grade, Submission
from cies_app.services import review
from cies_app.services.trained_models import give_model
from cies_app.standalone.demo.manifest import read_samples
from cies_app.standalone.demo.seed import TEACHER, sample_course

logger = logging.getLogger(__name__)

State = Submission.State
POLL_SECONDS = 1
COMMENT = "A sample grade, set by this course's rule."
FAULTLESS = "You face the camera and speak without long pauses."
REASONS = {
    "turned_away": "You are turned away from the camera for most of the talk.",
    "long_pauses": "You stop for long pauses between your phrases.",
}


def train_when_analysed() -> None:
    """Each step is read from the database, so an interrupted run is taken up where it stopped."""
    teacher = User.objects.get(username=TEACHER)
    while True:
        analysing = _labelled().filter(state__in=[State.WAITING, State.ANALYSING]).exists()
        _release_labels(teacher)
        if not analysing:
            break
        time.sleep(POLL_SECONDS)
    if not _is_trained():
        _train(teacher)


def _labelled() -> QuerySet[Submission]:
    students = [sample.student for sample in read_samples() if sample.label]
    return Submission.objects.filter(synthetic=True, student__username__in=students)


def _is_trained() -> bool:
    """Stays true if the visitor takes the model away, and spares a model that they gave."""
    return CourseModel.objects.filter(synthetic=True).exists() or bool(sample_course("model").model)


@transaction.atomic
def _release_labels(teacher: User) -> None:
    """A sample that the visitor graded first keeps their grade."""
    samples = {sample.file: sample for sample in read_samples()}
    for submission in _labelled().filter(state=State.ASSESSED):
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


def _train(teacher: User) -> None:
    graded = _labelled().filter(decision__isnull=False).exclude(features="")
    examples = [_example(submission) for submission in graded.order_by("file_name")]
    course = sample_course("model")
    try:
        model = grading.fit(examples)
    except ValueError as shortage:
        logger.warning('"%s" stays on criteria for now. %s', course, str(shortage))
        return
    with (
        TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder,
        model.save(folder).open("rb") as weights,
        transaction.atomic(),
    ):
        give_model(teacher, course, File(weights), synthetic=True)
    logger.info('"%s" now has its model, trained on %d samples.', course, model.card.videos)


def _example(submission: Submission) -> "grading.Example":
    assert submission.decision
    with submission.features.open("rb") as stored:
        features = grading.Features.from_bytes(stored.read())
    qualified = submission.decision.grade == Grade.QUALIFIED
    return grading.Example(features, submission.student.username, qualified)
