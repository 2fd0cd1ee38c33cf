"""Real training in the worker's child process, on synthetic features."""

from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.utils import timezone

from cies_app.models import CourseModel, Decision, Job, Submission, TrainingRun
from cies_app.services import jobs
from cies_app.services.course_model import auto_training, reports, trained_models
from cies_app.storage import private_storage
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.jobs import training
from cies_app.workers.runtime.engine import engine_of
from tests.cies_app.classroom import assess, signed_in, url
from tests.cies_app.services.course_model.term import (
    SCALE,
    SCHEME,
    VOICE,
    analysed,
    assignment_in,
    graded,
    release,
    run_the_worker,
)
from tests.synthetic_features import features, graded_class

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module", autouse=True)
def _one_child():
    yield
    engine_of(Job.Queue.GRADING.value).stop()


@pytest.fixture
def mark(teacher, assignment):
    """Grades the next students of one class. The criteria pass them all."""
    waiting = graded_class(60, seed=5)

    def mark(count, grade_of=lambda example: example.qualified):
        examples = [waiting.pop(0) for _ in range(count)]
        return [
            graded(teacher, assignment, grade_of(each), features=each.features) for each in examples
        ]

    return mark


def outcomes():
    return list(TrainingRun.objects.order_by("pk").values_list("labels", "outcome"))


def test_marking_alone_brings_a_model_that_scores_only_unreleased_work(
    teacher, course, assignment, mark
):
    mark(14)
    run_the_worker()
    page = signed_in(teacher).get(url("model", course)).text
    assert outcomes() == []
    assert '<td data-more="unqualified">1</td>' in page

    turned_away = graded_class(4, seed=6)[3].features
    waiting = assess(analysed(assignment, turned_away), verdict="qualified")
    decided = graded(teacher, assignment, True, features=turned_away, and_release=False)
    released = mark(10)[0]
    before = list(Decision.objects.values())
    run_the_worker()

    course.refresh_from_db()
    assert outcomes() == [(24, "took_over")]
    assert (course.model.learnt, course.model.figures["students"]) == (True, 24)
    standing = {
        each.pk: (each.verdict, each.assessment.model_version) for each in Submission.objects.all()
    }
    assert standing[waiting.pk] == standing[decided.pk] == ("unqualified", course.model.version)
    assert standing[released.pk] == ("qualified", "")
    assert list(Decision.objects.values()) == before

    mark(5)
    run_the_worker()
    assert len(outcomes()) == 1
    assert "after 1 more grade." in signed_in(teacher).get(url("model", course)).text
    mark(1)
    run_the_worker()
    assert outcomes()[1:] == [(30, "not_better")]
    assert TrainingRun.objects.latest("pk").rival_version == course.model.version
    assert CourseModel.objects.count() == 1


def test_a_rollback_holds_until_a_teacher_says_otherwise(teacher, course, mark):
    mark(24)
    run_the_worker()
    client = signed_in(teacher)
    client.post(url("remove_model", course))
    mark(6)
    run_the_worker()
    course.refresh_from_db()
    assert (course.model, outcomes()) == (None, [(24, "took_over"), (30, "offered")])
    first, second = TrainingRun.objects.order_by("pk")
    assert second.figures["contest"]["threshold"] < first.figures["contest"]["threshold"]

    for run, held in ((first, True), (second, False)):
        client.post(url("use_version", course), {"key": run.model.pk})
        course.refresh_from_db()
        assert (course.model, course.model_held) == (run.model, held)
    trained_models.take_model_away(teacher, course)
    client.post(url("resume_takeovers", course))
    course.refresh_from_db()
    assert (course.model, course.model_held) == (None, False)


def test_grades_that_follow_nothing_in_the_videos_leave_the_course_on_criteria(course, mark):
    grades = [True, False] * 12
    Random(1).shuffle(grades)
    mark(24, lambda _: grades.pop())
    run_the_worker()
    course.refresh_from_db()
    assert (course.model, outcomes()) == (None, [(24, "not_better")])


def test_the_model_learns_the_scale_and_the_rubric_too(teacher, course):
    assignment = assignment_in(teacher, course, SCHEME)
    *examples, later = graded_class(25, seed=5)
    for each in examples:
        finer = {"level": 2 * each.qualified, "rubric": {VOICE.key: int(each.qualified)}}
        graded(teacher, assignment, each.qualified, features=each.features, **finer)
    run_the_worker()
    jobs.enqueue(submission := analysed(assignment, later.features), Job.Kind.RESCORE)
    run_the_worker()
    submission.refresh_from_db()
    levels = submission.assessment.result["levels"]
    assert {key: each["level"] for key, each in levels.items()} == {SCALE.key: 2, VOICE.key: 1}

    release(teacher, submission, True, level=1, rubric={VOICE.key: 1})
    run_the_worker()
    assert course.model_report.figures["model"][SCALE.key]["all"]["confusion"][1] == [0, 0, 1]


def test_work_deleted_during_training_is_in_no_model(course, mark, monkeypatch, stored):
    doomed = mark(24)[-1]
    real = training._learn

    def while_one_is_deleted(*arguments):
        assert not connection.in_atomic_block
        candidate = real(*arguments)
        doomed.delete()
        return candidate

    monkeypatch.setattr(training, "_learn", while_one_is_deleted)
    jobs.enqueue_for_course(course, Job.Kind.TRAIN)
    attempt_next(Job.Queue.GRADING, "test")
    assert outcomes() == [(24, "abandoned")]
    assert [path for path in stored() if path.suffix == ".safetensors"] == []
    assert course.model_report.stale


def test_a_try_that_fails_is_recorded_and_made_again(teacher, course, mark):
    private_storage.delete(mark(16)[0].features.name)
    run_the_worker()
    assert outcomes() == [(16, "failed")]
    assert Job.objects.get(kind=Job.Kind.TRAIN).state == Job.State.WAITING
    assert "The last try failed" in signed_in(teacher).get(url("model", course)).text


def test_too_few_assessable_recordings_cost_one_try_and_no_retry(teacher, assignment):
    for number in range(16):
        silent = features(12 + number, problems=("silent",))
        graded(teacher, assignment, number % 2, features=silent)
    run_the_worker()
    assert outcomes() == [(16, "too_few")]
    assert engine_of(Job.Queue.GRADING.value).holds_torch


def test_a_try_goes_on_past_lost_files_and_overrides_alone_crown_no_model(teacher, assignment):
    # Marked by hand are only those who break the rule that holds for everyone else.
    marked = []
    for number, each in enumerate(graded_class(50, seed=5)):
        grade, how = (not each.qualified, "watched") if number < 26 else (each.qualified, "bulk")
        marked.append(graded(teacher, assignment, grade, grade, each.features, how=how))
    private_storage.delete(marked[24].features.name)
    with private_storage.open(marked[25].features.name, "wb") as damaged:
        damaged.write(b"cut short")
    run_the_worker()
    run = TrainingRun.objects.get()
    assert (run.outcome, run.figures["contest"]["students"]) == ("not_better", 48)
    assert run.figures["card"]["videos"] == 24
    assert run.figures["card"]["balanced_accuracy"] > 0.85


def test_a_try_whose_worker_died_reads_as_failed(teacher, course):
    job = Job.objects.create(course=course, kind=Job.Kind.TRAIN, state=Job.State.FAILED)
    TrainingRun.objects.create(course=course, job=job, labels=16)
    assert [run.outcome for run in reports.overview(teacher, course).runs] == ["failed"]


def test_a_job_that_was_set_aside_is_followed_by_another_only_after_a_rest(course):
    auto_training.mark_stale([course])
    Job.objects.create(course=course, kind=Job.Kind.TRAIN, state=Job.State.FAILED)
    for since, jobs_then in ((timedelta(0), 1), (auto_training.REST_AFTER_A_FAILURE, 2)):
        Job.objects.update(finished_at=timezone.now() - since)
        auto_training.start_where_stale()
        assert Job.objects.count() == jobs_then
