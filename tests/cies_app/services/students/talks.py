"""Synthetic talks as the engine judges them, and the teacher's scale and rubric."""

from dataclasses import fields

import numpy as np

from cies_app.models import CriteriaVersion, Submission
from cies_app.scheme import RubricRow, Scale, Scheme
from cies_app.services.scoring import standard_for
from grading import judge
from tests.cies_app.classroom import assess, waiting
from tests.synthetic_features import features

STRUCTURE = RubricRow(
    "Structure",
    ("Hard to follow", "Clear", "Compelling"),
    ("The points come in no order.", "It has a start, a middle and an end.", "Each point builds."),
)
SOURCES = RubricRow("Use of <sources>", ("None", "Some", "Cited"))
SCHEME = Scheme(Scale(("Not yet", "Pass", "Merit", "Distinction"), 1), (STRUCTURE, SOURCES))
TEXT = "A pendulum keeps time because each swing lasts as long as the last."


def talk(words_per_minute=130, **more):
    """A minute with a pause from 0:20 to 0:25, the head turned away from 0:40 to 0:46."""
    facing = np.ones(60, np.float32)
    facing[40:46] = 0
    signals = {"presenter_visible": np.ones(60, np.float32), "facing_camera": facing}
    return features(60, [(0, 20), (25, 60)], words_per_minute, TEXT, signals=signals, **more)


def analysed(submission, heard=None):
    result = judge(heard or talk(), standard_for(submission).criteria)
    return assess(submission, **{each.name: getattr(result, each.name) for each in fields(result)})


def practice_run(assignment, student):
    run = waiting(assignment, student)
    number = Submission.objects.filter(student=student, practice=True).count() + 1
    Submission.objects.filter(pk=run.pk).update(practice=True, attempt=number)
    run.refresh_from_db()
    return run


def set_standard(assignment, criteria=None, scheme=SCHEME):
    current = assignment.current_criteria()
    CriteriaVersion.objects.create(
        assignment=assignment,
        number=current.number + 1,
        definition=(criteria or current.criteria).as_dict(),
        scheme_definition=scheme.as_dict(),
    )
