"""Trains the sample course's model, and gives it to the course as a teacher would upload one.

The samples are too few to win a contest, so no worker's training would. No weights ship with the
demo, so its model always matches the engine that runs it.
"""

import logging
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction

import grading
from cies_app.models import CourseModel, Grade, Submission
from cies_app.services.course_model.trained_models import give_model
from cies_app.standalone.demo.grades import labelled
from cies_app.standalone.demo.seed import TEACHER, sample_course

logger = logging.getLogger(__name__)


def train_once() -> None:
    if _is_trained():
        return
    teacher = User.objects.get(username=TEACHER)
    graded = labelled().filter(decision__isnull=False).exclude(features="")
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


def _is_trained() -> bool:
    """Stays true if the visitor takes the model away, and spares a model that they gave."""
    return CourseModel.objects.filter(synthetic=True).exists() or bool(sample_course("model").model)


def _example(submission: Submission) -> "grading.Example":
    assert submission.decision
    with submission.features.open("rb") as stored:
        features = grading.Features.from_bytes(stored.read())
    qualified = submission.decision.grade == Grade.QUALIFIED
    return grading.Example(features, submission.student.username, qualified)
