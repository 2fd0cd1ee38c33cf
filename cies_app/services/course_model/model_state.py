"""What follows when a worker finds that a course's model is out of date or cannot be used."""

from django.db import transaction

from cies_app.models import Course, CourseModel, TrainingRun
from cies_app.services import audit
from cies_app.services.course_model.auto_training import mark_stale
from cies_app.services.course_model.trained_models import put_in_use

State = CourseModel.State


@transaction.atomic
def record_state(model: CourseModel, state: State) -> None:
    """Either way the stored labels train it again. Only an unusable one stops judging."""
    homes = Course.objects.filter(model=model, shares_with=None)
    for home in homes.select_for_update(no_key=True).order_by("pk"):
        if state != State.CURRENT:
            TrainingRun.objects.filter(course=home).update(superseded=True)
            mark_stale([home])
        if state == State.UNUSABLE:
            put_in_use(home, None, held=False)
            audit.record(None, "changed_model", home)
    CourseModel.objects.filter(pk=model.pk).update(state=state)
