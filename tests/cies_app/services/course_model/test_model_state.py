"""A course whose model is damaged, or was trained before the engine changed."""

from dataclasses import replace

import pytest
from django.core.files import File

from cies_app.models import Course, Decision, Job, Submission, TrainingRun
from cies_app.services import jobs
from cies_app.services.course_model import auto_training, trained_models
from cies_app.storage import private_storage
from cies_app.workers.runtime.engine import engine_of
from tests.cies_app.classroom import assess, signed_in, url
from tests.cies_app.services.course_model.term import analysed, graded, past_video, run_the_worker
from tests.synthetic_features import class_model, graded_class

pytestmark = pytest.mark.django_db(transaction=True)

LOST, OUTDATED = "model can no longer be used", "has changed how it measures recordings"


@pytest.fixture(scope="module", autouse=True)
def _one_child():
    yield
    engine_of(Job.Queue.GRADING.value).stop()


@pytest.fixture
def give(teacher, course, tmp_path):
    def give(*older_parts):
        model = class_model()
        made_by = model.card.made_by | dict.fromkeys(older_parts, "an older model")
        file = replace(model, card=replace(model.card, made_by=made_by)).save(tmp_path)
        with file.open("rb") as weights:
            trained_models.give_model(teacher, course, File(weights))
        return course.model

    return give


@pytest.fixture
def turned_away(assignment):
    """The criteria pass it, and the model does not."""
    return assess(analysed(assignment, graded_class(4, seed=6)[3].features))


def scored(submission):
    jobs.enqueue(submission, Job.Kind.RESCORE)
    run_the_worker()
    submission.refresh_from_db()
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
    return submission.verdict, submission.assessment.model_version


def page(teacher, course):
    return signed_in(teacher).get(url("model", course)).text


def with_a_try_on_every_grade(teacher, assignment):
    for each in graded_class(24, seed=5):
        graded(teacher, assignment, each.qualified, features=each.features)
    TrainingRun.objects.create(course=assignment.course, labels=24, outcome="took_over")


@pytest.mark.parametrize("cause", ["damaged", "missing", "other parts"])
def test_a_model_that_cannot_be_used_leaves_its_courses_on_criteria(
    teacher, course, give, turned_away, cause
):
    sharer = Course.objects.create(unit=course.unit, key="b", name="B", shares_with=course)
    model = give("presenter", "voice") if cause == "other parts" else give()
    if cause == "damaged":
        with private_storage.open(model.file.name, "wb") as damaged:
            damaged.write(b"cut short")
    elif cause == "missing":
        private_storage.delete(model.file.name)
    assert LOST not in page(teacher, course)

    assert scored(turned_away) == ("qualified", "")
    sharer.refresh_from_db()
    assert sharer.model is None
    assert LOST in page(teacher, course)
    assert "Verdicts come from criteria" in page(teacher, course)


def test_it_is_trained_again_without_a_new_grade(teacher, course, assignment, give, turned_away):
    with_a_try_on_every_grade(teacher, assignment)
    before = list(Decision.objects.values())
    private_storage.delete(give().file.name)

    verdict, version = scored(turned_away)
    course.refresh_from_db()
    assert (verdict, version, course.model.learnt) == ("unqualified", course.model.version, True)
    assert LOST not in page(teacher, course)
    assert list(Decision.objects.values()) == before


def test_an_outdated_model_judges_on_until_a_new_one_beats_the_criteria(
    teacher, course, assignment, give, turned_away
):
    old = give("transcript")
    with_a_try_on_every_grade(teacher, assignment)
    assert scored(turned_away) == ("unqualified", old.version)
    assert OUTDATED in page(teacher, course)
    # A teacher chose the old one, so its successor is only offered.
    run = TrainingRun.objects.get(superseded=False)
    assert (run.outcome, run.rival_version) == ("offered", "")

    trained_models.use_version(teacher, course, run.model.pk)
    assert scored(turned_away) == ("unqualified", run.model.version)
    assert OUTDATED not in page(teacher, course)


def test_training_waits_for_outdated_features_only_while_their_video_is_there(course, assignment):
    old = Submission.objects.filter(pk=assess(past_video(assignment)).pk)
    old.update(features_version="older")
    auto_training.mark_stale([course])
    auto_training.start_where_stale()
    assert not Job.objects.filter(kind=Job.Kind.TRAIN).exists()

    old.update(original="")
    auto_training.start_where_stale()
    assert Job.objects.filter(kind=Job.Kind.TRAIN).exists()
