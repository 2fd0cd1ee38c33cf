"""Marks in points, and ticks, on their way to the model and back. The features are synthetic."""

from dataclasses import replace
from decimal import Decimal
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.mark_steps import STEPS, MarkSteps
from cies_app.models import CourseModel, Job, PointFinding, Tick, TrainingRun
from cies_app.scheme import RubricRow, Scheme
from cies_app.services.course_model import reports
from cies_app.services.course_model.figures import figures_of
from cies_app.services.marking.proposals import Evidence, propose
from cies_app.workers.jobs.judging import judge
from cies_app.workers.runtime.engine import engine_of
from grading import Criteria, Point
from grading.assessment import ProposedLevel
from grading.findings import Finding
from grading.runtime.serialization import to_plain
from tests.cies_app.classroom import assess, signed_in, url
from tests.cies_app.services.course_model.term import (
    analysed,
    assignment_in,
    graded,
    run_the_worker,
)
from tests.synthetic_features import features

OUT_OF_20 = Scheme(max_points=Decimal(20))
CRACKS = Point("Cracks grow with each load.", required=False, key="cracks")
CORNERS = Point("Sharp corners gather stress.", required=False, key="corners")
TASK = Criteria(points=(CRACKS, CORNERS))

_numbers = count()


def hundredths(most):
    return st.integers(1, most).map(lambda number: Decimal(number) / 100)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(hundredths(20_000), min_size=3, max_size=3))
def test_a_mark_comes_back_from_its_step_near_itself_and_on_its_side_of_the_pass_mark(numbers):
    most = max(numbers)
    for points, pass_mark in (sorted(numbers)[:2], sorted(numbers)[1::-1], (most, min(numbers))):
        steps = MarkSteps(most, pass_mark)
        back = steps.points_at(steps.step_of(points))
        assert 0 <= back <= most
        assert (back >= pass_mark) == (points >= pass_mark)
        assert abs(back - points) <= 2 * most / STEPS + Decimal("0.01")


def test_whole_marks_out_of_twenty_and_halves_out_of_ten_lose_nothing():
    for most in (Decimal(20), Decimal(10)):
        steps, marks = MarkSteps(most, most / 2), [most * n / STEPS for n in range(STEPS + 1)]
        assert [steps.points_at(steps.step_of(mark)) for mark in marks] == marks


def test_a_learnt_mark_is_proposed_but_never_in_place_of_a_rubrics_sum():
    evidence = Evidence({MarkSteps.of(OUT_OF_20).key: ProposedLevel(17, ())})
    proposal = propose("qualified", evidence, OUT_OF_20)
    assert (proposal.points, proposal.obstacle) == (17, "")
    assert propose("qualified", evidence, Scheme(max_points=Decimal(100))).points == 85
    row = RubricRow("Content", ("Poor", "Good"), points=(Decimal(0), Decimal(20)))
    assert propose("qualified", evidence, replace(OUT_OF_20, rubric=(row,))).points is None


def findings(chance):
    return [Finding(point.text, "unsure", chance) for point in TASK.points]


def mark_and_train(teacher, assignment, marks, chance_of=lambda mark: mark / 20):
    for mark in marks:
        talk = features(16, timings={"total": next(_numbers)})
        submission = graded(
            teacher, assignment, mark > 9, features=talk, typed_points=Decimal(mark)
        )
        keep_findings(submission, chance_of(mark))
    run_the_worker()


def keep_findings(submission, chance):
    for point, finding in zip(TASK.points, findings(chance), strict=True):
        PointFinding.objects.update_or_create(
            {"assignment": submission.assignment, "untaught": to_plain(finding)},
            submission=submission,
            key=point.key,
        )


@pytest.fixture(scope="module", autouse=True)
def _one_child():
    yield
    engine_of(Job.Queue.GRADING.value).stop()


def judged(assignment, chance, seconds=16):
    talk = features(seconds)
    return judge(analysed(assignment, talk), talk, findings=findings(chance))[0]


@pytest.mark.django_db(transaction=True)
def test_a_class_where_nobody_fails_gets_proposed_marks_and_keeps_its_criteria(teacher, course):
    assignment, client = assignment_in(teacher, course, OUT_OF_20, TASK), signed_in(teacher)
    mark_and_train(teacher, assignment, ([12, 15, 18] * 4)[:11])
    assert not TrainingRun.objects.exists()

    mark_and_train(teacher, assignment, [18, *[12, 15, 18] * 2])
    course.refresh_from_db()
    assert (TrainingRun.objects.get().outcome, course.model) == ("marks_only", None)
    for mark in (12, 18):
        result = judged(assignment, mark / 20)
        assert (result.basis, result.probability, result.model_version) == ("criteria", None, None)
        assert propose(result.verdict, Evidence.of(result), OUT_OF_20).points == mark
    assert judged(assignment, 0.9, seconds=90).levels == {}
    assert "has learnt from 18 students" in client.get(url("model", course)).text

    chosen = client.post(url("use_version", course), {"key": course.marks_model.pk})
    assert chosen.status_code == 404
    client.post(url("remove_model", course))
    mark_and_train(teacher, assignment, [12, 15, 18] * 2)
    assert TrainingRun.objects.count() == 2
    assert judged(assignment, 0.9).levels == {}


@pytest.mark.django_db(transaction=True)
def test_proposals_end_once_the_marks_no_longer_follow_the_talks(teacher, course):
    assignment = assignment_in(teacher, course, OUT_OF_20, TASK)
    mark_and_train(teacher, assignment, [12, 18] * 6)
    assert judged(assignment, 0.9).levels
    mark_and_train(teacher, assignment, [12, 18] * 6, lambda mark: 1.5 - mark / 20)
    assert judged(assignment, 0.9).levels == {}


@pytest.mark.django_db(transaction=True)
def test_typed_marks_teach_a_model_to_propose_them_from_the_points(teacher, course):
    assignment = assignment_in(teacher, course, OUT_OF_20, TASK)
    mark_and_train(teacher, assignment, [4, 8, 14, 18] * 6)

    assert CourseModel.objects.get().learnt
    for mark in (4, 18):
        result = judged(assignment, mark / 20)
        assert propose(result.verdict, Evidence.of(result), OUT_OF_20).points == mark
    page = signed_in(teacher).get(url("model", course)).text
    assert "It goes by what is said as well as by the delivery." in page


@pytest.mark.django_db
def test_the_page_compares_each_tick_on_released_work_with_what_was_said_before(teacher, course):
    assignment = assignment_in(teacher, course, criteria=TASK)

    def tick(submission, point, proposed, status):
        where = {"assignment": assignment, "submission": submission, "key": point.key}
        Tick.objects.create(**where, proposed=proposed, status=status, stored_passage={"quote": ""})

    said = [("covered", "covered"), ("covered", "missing"), ("missing", "missing")]
    for proposed, status in [*said, ("unsure", "covered")]:
        tick(graded(teacher, assignment, True), CORNERS, proposed, status)
    tick(assess(analysed(assignment)), CRACKS, "covered", "missing")

    (shown,) = figures_of(course, {})["points"]
    assert shown["points"] == [
        {"point": CORNERS.text, "misconception": False, "sure": 3, "agreed": 2, "unsure": 1}
    ]
    reports.renew(course)
    page = signed_in(teacher).get(url("model", course)).text
    assert all(text in page for text in (CORNERS.text, "2 of 3", "1 of 4"))
