"""Loading a course's model, and finding out whether it still fits the engine."""

from functools import lru_cache

import grading
from cies_app.models import CourseModel
from cies_app.services.course_model.model_state import State, record_state
from cies_app.workers.runtime.files import on_disk
from grading.versions import current_parts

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
