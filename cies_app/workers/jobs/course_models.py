"""Loading a course's model, and finding out whether it still fits the engine."""

from functools import lru_cache
from typing import TYPE_CHECKING

import grading
from cies_app.models import CourseModel, Submission
from cies_app.services.course_model.model_state import State, record_state
from cies_app.workers.runtime.files import on_disk
from grading.versions import current_parts

if TYPE_CHECKING:
    from grading.network.marks import MarksModel

MODELS_KEPT_IN_MEMORY = 4


def usable(model: CourseModel | None) -> "grading.Model | None":
    """None if it cannot be used, and then its courses are back on their criteria."""
    if model is None:
        return None
    today = current_parts()
    try:
        network = _load(model)
    except (grading.BadInput, FileNotFoundError):
        network = None
    if network is None or not network.can_read(today):
        record_state(model, State.UNUSABLE)
        return None
    state = State.OUTDATED if network.unread_inputs(today) else State.CURRENT
    if state != model.state:
        record_state(model, state)
    return network


@lru_cache(maxsize=MODELS_KEPT_IN_MEMORY)
def _load(model: CourseModel) -> "grading.Model":
    with on_disk(model.file) as path:
        return grading.load_model(path)


def marks_model_for(submission: Submission) -> "MarksModel | None":
    """One that is lost or damaged proposes nothing, and the next training replaces it."""
    in_use = CourseModel.objects.filter(marked_courses__assignments=submission.assignment_id)
    try:
        return _load_marks(model) if (model := in_use.first()) else None
    except (grading.BadInput, FileNotFoundError):
        return None


@lru_cache(maxsize=MODELS_KEPT_IN_MEMORY)
def _load_marks(model: CourseModel) -> "MarksModel":
    from grading.network.marks import load_marks

    with on_disk(model.file) as path:
        return load_marks(path)
