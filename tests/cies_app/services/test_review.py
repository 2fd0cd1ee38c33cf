import pytest
from django.core.exceptions import ValidationError
from django.core.files import File
from django.http import Http404

from cies_app.models import Decision, Job
from cies_app.services import review
from cies_app.services.assignments.assignments import change_assignment
from cies_app.services.course_model import trained_models
from cies_app.services.marking.history import history_of
from cies_app.services.recordings import progress
from cies_app.services.release import release_to_student
from cies_app.services.scoring import is_outdated, standard_for
from cies_app.services.students.feedback import feedback_on
from grading.criteria import Band, Criteria
from tests.cies_app.classroom import TOO_SLOW, assess, decide, fail, model_file, waiting

SLOWER = Criteria({"words_per_minute": Band(50, 210)})


def rescored():
    return {job.submission for job in Job.objects.filter(kind=Job.Kind.RESCORE)}


def test_a_decision_names_what_was_judged_and_by_whom(teacher, course, assessed, tmp_path):
    with model_file(tmp_path / "model").open("rb") as file:
        trained_models.give_model(teacher, course, File(file))
    decision = decide(teacher, assess(assessed))
    assert decision.assessment == assessed.assessment
    assert (decision.file_sha256, decision.model_version) == (assessed.sha256, "a1b2c3")
    assert (decision.criteria.number, decision.teacher, decision.how) == (1, teacher, "unwatched")
    assert not decision.overrides


def test_an_override_needs_a_reason(teacher, assessed):
    with pytest.raises(ValidationError, match="reason"):
        decide(teacher, assessed, "qualified", reason=" \n")
    assert decide(teacher, assessed, "qualified", reason="Slow, but clear.").overrides


def test_cannot_assess_is_never_a_grade(teacher, assignment, student):
    submission = assess(waiting(assignment, student), verdict="cannot_assess")
    with pytest.raises(ValidationError, match="Choose a grade"):
        decide(teacher, submission, "cannot_assess")
    assert not decide(teacher, submission, "qualified", reason="I could follow it.").overrides


def test_nothing_is_graded_during_analysis_or_released_without_a_grade(teacher, assessed):
    with pytest.raises(ValidationError, match="cannot be graded now"):
        decide(teacher, waiting(assessed.assignment, assessed.student), reason="Early.")
    with pytest.raises(ValidationError, match="Decide"):
        release_to_student(teacher, assessed, review.Seen.of(assessed))


def test_a_student_can_do_nothing_that_is_the_teachers(teacher, student, course, assessed):
    decide(teacher, assessed)
    for attempt in (
        lambda: decide(student, assessed, "qualified", reason="Please."),
        lambda: release_to_student(student, assessed, review.Seen.of(assessed)),
        lambda: history_of(student, assessed),
        lambda: progress.try_again(student, assessed),
        lambda: change_assignment(student, assessed.assignment, "Mine", "", SLOWER),
        lambda: trained_models.take_model_away(student, course),
    ):
        with pytest.raises(Http404):
            attempt()


def test_a_colleagues_decision_is_neither_overwritten_nor_released_unseen(teacher, assessed):
    before = review.Seen.of(assessed)
    decide(teacher, assessed)
    with pytest.raises(review.StalePage):
        review.decide(teacher, assessed, before, review.Given("qualified", reason="Clear."))
    with pytest.raises(review.StalePage):
        release_to_student(teacher, assessed, before)
    assert Decision.objects.count() == 1


def test_feedback_gives_the_reasons_that_fit_the_grade(teacher, student, assessed):
    decide(teacher, assessed)
    assert feedback_on(student, assessed) is None
    release_to_student(teacher, assessed, review.Seen.of(assessed))
    assert feedback_on(student, assessed).reasons == [TOO_SLOW]
    decide(teacher, assessed, "qualified", reason="Slow, but clear.", and_release=True)
    assert feedback_on(student, assessed).reasons == ["Slow, but clear."]
    assert Decision.objects.count() == 2


def test_a_released_grade_is_not_changed_by_merely_saving(teacher, assessed):
    decide(teacher, assessed, and_release=True)
    with pytest.raises(review.StalePage):
        decide(teacher, assessed, "qualified", reason="A draft.")


def test_new_criteria_rescore_unreleased_work_alone(teacher, assignment, student, assessed):
    decided, released = (assess(waiting(assignment, student)) for _ in range(2))
    decide(teacher, decided)
    decide(teacher, released, and_release=True)
    waiting(assignment, student)
    assert change_assignment(teacher, assignment, "Renamed", "", Criteria()) == 0
    assert change_assignment(teacher, assignment, "Renamed", "", SLOWER) == 2
    assert rescored() == {assessed, decided}
    assert [is_outdated(each) for each in (assessed, released)] == [True, False]
    assert (assignment.current_criteria().number, released.decision.criteria.number) == (2, 1)


def test_criteria_changed_during_an_analysis_still_reach_it(teacher, assignment, student):
    submission = waiting(assignment, student)
    at_the_start = standard_for(submission)
    change_assignment(teacher, assignment, "Pendulums", "", SLOWER)
    assess(submission, at_the_start)
    assert rescored() == {submission}


def test_a_new_score_changes_no_decision_and_nothing_released(teacher, assessed):
    decision = decide(teacher, assessed)
    assess(assessed, verdict="qualified")
    assert (assessed.state, assessed.verdict) == ("decided", "qualified")
    assert assessed.decision == decision
    release_to_student(teacher, assessed, review.Seen.of(assessed))
    assess(assessed, verdict="cannot_assess")
    assert (assessed.state, assessed.verdict) == ("released", "qualified")


def test_a_failed_analysis_can_be_tried_again(teacher, assignment, student):
    submission = fail(waiting(assignment, student))
    for _ in range(2):
        progress.try_again(teacher, submission)
    submission.refresh_from_db()
    assert submission.state == "waiting"
    assert [job.kind for job in Job.objects.filter(state="waiting")] == ["analyse"]


def test_a_failed_analysis_can_be_graded_without_a_verdict(teacher, assignment, student):
    submission = fail(waiting(assignment, student))
    decide(teacher, submission, "qualified", reason="Well argued.", and_release=True)
    assert feedback_on(student, submission).reasons == ["Well argued."]
