import pytest
from django.contrib.auth.models import User

from cies_app.models import CourseModel, Decision, Job, Submission
from cies_app.services.course_model.trained_models import take_model_away
from cies_app.services.enrolment.courses import roster
from cies_app.standalone.demo.grades import grade_when_analysed
from cies_app.standalone.demo.hand_ins import hand_in_samples
from cies_app.standalone.demo.manifest import read_samples
from cies_app.standalone.demo.seed import TEACHER, sample_course, seed_demo
from cies_app.standalone.demo.training import train_once
from cies_app.workers.job_runner import attempt_next
from cies_app.workers.runtime.next_job import next_job

pytestmark = pytest.mark.django_db(transaction=True)


def seed_with_only(samples):
    seed_demo()
    for sample in set(read_samples()) - set(samples):
        roster().withdraw(sample_course(sample.course), User.objects.get(username=sample.student))


def run_the_worker():
    while next_job(Job.Queue.GRADING):
        attempt_next(Job.Queue.GRADING, "test")


def test_a_sample_is_handed_in_once_marked_synthetic_and_without_a_verdict():
    sample = read_samples()[0]
    seed_with_only([sample])
    hand_in_samples()
    hand_in_samples()
    handed_in = Submission.objects.values_list("file_name", "synthetic", "state", "verdict")
    assert list(handed_in) == [(sample.file, True, "waiting", "")]


def test_the_course_trains_once_on_its_released_samples_and_its_model_judges_the_rest():
    samples = [sample for sample in read_samples() if sample.course == "model"]
    # The fewest that training accepts, to keep the test short.
    graded = [
        *[sample for sample in samples if sample.label == "qualified"][:4],
        *[sample for sample in samples if sample.label == "unqualified"][:4],
    ]
    ungraded = next(sample for sample in samples if not sample.label)
    seed_with_only([*graded, ungraded])
    hand_in_samples()
    run_the_worker()

    grade_when_analysed()
    train_once()
    run_the_worker()

    released = Submission.objects.filter(state="released")
    assert dict(released.values_list("file_name", "decision__grade")) == {
        sample.file: sample.label for sample in graded
    }
    course = sample_course("model")
    assert course.model.synthetic
    assert course.model.figures["students"] == len(graded)
    judged = Submission.objects.get(file_name=ungraded.file).assessment
    assert (judged.result["basis"], judged.model_version) == ("model", course.model.version)

    take_model_away(User.objects.get(username=TEACHER), course)
    grade_when_analysed()
    train_once()
    assert sample_course("model").model is None
    assert (CourseModel.objects.count(), Decision.objects.count()) == (1, len(graded))


def test_too_few_graded_samples_leave_the_course_on_criteria_and_say_why(caplog):
    seed_with_only([])
    grade_when_analysed()
    train_once()
    assert sample_course("model").model is None
    assert "at least 4 students of each grade" in caplog.text
