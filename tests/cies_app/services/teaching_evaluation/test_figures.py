"""All ratings here are synthetic."""

import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.models import IndexVersion, TeachingUnit, UnitMember
from cies_app.services.teaching_evaluation.figures import figures_of
from cies_app.services.teaching_evaluation.our_index import DEFINITION
from cies_app.services.teaching_evaluation.reports import change_in
from cies_app.services.teaching_evaluation.scale import LEVELS, grade_of
from grading.teaching.model import MIN_ROWS
from tests.cies_app.classroom import signed_in
from tests.cies_app.services.teaching_evaluation.rounds import (
    CODES,
    answer,
    appraise,
    bring_in,
    levels,
    row,
    url,
)

INDEX = IndexVersion(number=1, definition=DEFINITION)
RATINGS = st.lists(
    st.lists(st.sampled_from(LEVELS), min_size=25, max_size=25), min_size=1, max_size=4
)


def plain_mean(rows):
    return rows.mean(axis=1), np.zeros(len(rows))


def figures(**groups):
    rated = {name: [(list(each), None) for each in rows] for name, rows in groups.items()}
    return figures_of([rated], INDEX, plain_mean)[0]


@pytest.mark.parametrize(
    ("score", "grade"),
    [(0.1, "poor"), (0.2, "weak"), (0.594, "fair"), (0.596, "good"), (0.85, "excellent")],
)
def test_the_grade_is_the_level_nearest_to_the_score_as_shown(score, grade):
    assert grade_of(score) == grade


@settings(max_examples=25, derandomize=True, deadline=None)
@given(RATINGS, RATINGS)
def test_figures_hold_together(experts, peers):
    found = figures(expert=experts, peer=peers)
    assert 0.1 <= found["low"] <= found["score"] <= found["high"] <= 1
    assert found["low"] < found["high"]
    assert found["score"] == pytest.approx((np.mean(experts) + np.mean(peers)) / 2, abs=0.0051)
    steps = np.searchsorted(LEVELS, [*experts, *peers])
    apart = np.array([abs(one - other) for one, other in combinations(steps, 2)])
    counted = {"same": (apart == 0).mean(), "within_one": (apart <= 1).mean()}
    assert found["agreement"] == pytest.approx(counted, abs=0.0051)


def test_one_rating_has_no_interval_and_a_perfect_one_nothing_to_gain():
    found = figures(expert=[[1.0] * 25])
    assert (found["low"], found["high"], found["agreement"], found["gains"]) == (
        None,
        None,
        None,
        [],
    )


@pytest.mark.parametrize(("experts", "students"), [(2, 0), (0, 5), (1, 12)])
def test_the_interval_holds_the_true_score_at_least_nine_times_in_ten(experts, students):
    random = np.random.default_rng(0)

    def raters(count):
        steps = random.normal(random.normal(2.7, 0.6, (count, 1)), 0.6, (count, 25))
        return np.array(LEVELS)[steps.round().clip(0, 4).astype(int)]

    truth, hits = raters(20_000).mean(), 0
    for _ in range(150):
        counts = {"expert": experts, "student": students}
        found = figures(**{name: raters(count) for name, count in counts.items() if count})
        hits += found["low"] <= truth <= found["high"]
    assert 0.85 <= hits / 150 < 1


def test_seven_students_count_as_much_as_one_expert(head, expert, evaluation, students, closed):
    appraise(head, evaluation, expert, levels(1))
    answer(evaluation, students, 0.5)
    assert (closed()["score"], evaluation.round.method["basis"]) == (0.75, "weighted_mean")


def test_the_model_takes_over_and_learns_what_this_unit_values(
    head, unit, expert, evaluation, closed
):
    drawn = np.random.default_rng(0).choice(LEVELS, (2 * MIN_ROWS, 25))
    rows = [["", "", "expert", *each, each[CODES.index("D4")]] for each in drawn]
    abroad = TeachingUnit.with_slug("abroad")
    UnitMember.objects.create(unit=abroad, user=head, role="administrator")
    bring_in(head, abroad, rows[: MIN_ROWS - 1])
    assert bring_in(head, unit, rows[:1], "One").round.method["overall_ratings"] == 1
    bring_in(head, unit, rows[1:], synthetic=True)

    appraise(head, evaluation, expert, levels(0.7, D4=0.3, overall=0.3))
    found, method = closed(), evaluation.round.method
    assert (method["basis"], method["synthetic"]) == ("model", True)
    assert method["card"]["rows"] == len(rows) + 1
    assert (found["grade"], found["gains"][0]["code"]) == ("weak", "D4")


def test_equal_overall_ratings_leave_the_weighted_mean(head, unit):
    method = bring_in(head, unit, [row()] * MIN_ROWS).round.method
    assert (method["basis"], method["overall_ratings"]) == ("weighted_mean", MIN_ROWS)


def test_a_change_is_named_only_when_the_intervals_part(head, unit, course):
    given = {2018: [0.3] * 3, 2019: [0.7] * 4, 2020: [0.5, 1], 2017: [1] * 3}
    reports = [
        bring_in(head, unit, map(row, each), str(year), year).round.evaluations.get()
        for year, each in given.items()
    ]
    assert [change_in(report) for report in reports] == [None, "higher", "unclear", None]
    reports[2].refresh_from_db()
    assert [point["score"] for point in reports[2].figures["earlier"]] == [0.3, 0.7]


def test_a_round_is_scored_at_once_and_each_report_keeps_its_own_figures():
    drawn = np.random.default_rng(0).choice(LEVELS, (40, 3, 25)).tolist()
    evaluations = [{"peer": [(each, None) for each in rows]} for rows in drawn]
    calls = []

    def counted(rows):
        calls.append(len(rows))
        return plain_mean(rows)

    together = figures_of(evaluations, INDEX, counted)
    assert together == [figures(peer=rows) for rows in drawn]
    assert len(calls) == 1 + len(CODES)


def test_a_gain_is_what_the_score_gains_and_a_loss_is_no_advice():
    def scorer(rows):
        return 0.5 + 0.5 * rows[:, 0] - 0.3 * rows[:, 1], np.zeros(len(rows))

    rated = {"peer": [([0.5] * 25, None), ([0.7] * 25, None)], "expert": [([1.0] * 25, None)]}
    [found] = figures_of([rated], INDEX, scorer)
    assert found["gains"] == [{"code": "A1", "gain": pytest.approx(0.0625, abs=0.001)}]


def test_the_lowest_mark_is_named_though_the_model_gives_it_no_weight(head, unit):
    rows = [row(1, "", "", A1=level, overall=level) for level in LEVELS] * (MIN_ROWS // 5)
    report = bring_in(head, unit, [*rows, row(1, E5=0.1)]).round.evaluations.get()
    assert report.figures["gains"] == []
    assert "The lowest mark, 0.10" in signed_in(head).get(url("teaching_report", report)).text


def test_rows_that_tie_are_not_passed_off_as_the_weakest(head, unit):
    report = bring_in(head, unit, [row(0.5, E5=1)]).round.evaluations.get()
    page = signed_in(head).get(url("teaching_report", report)).text
    assert "21 other rows would gain as much" in page
    assert "23 other rows have the same" in page


def test_the_models_error_is_measured_on_teachers_it_has_not_seen(head, unit):
    random = np.random.default_rng(0)
    rows = [
        ["Physics", f"Teacher {number}", "peer", *marks]
        for number, marks in enumerate(random.choice(LEVELS, (20, 26)))
    ]
    report = bring_in(head, unit, rows * 6).round.evaluations.first()
    # The overall ratings are noise, which only a model that has seen the teacher can foretell.
    assert report.round.method["card"]["rmse"] > 0.2
    assert "unseen teachers" in signed_in(head).get(url("teaching_report", report)).text


def test_other_groups_of_raters_make_no_trend(head, unit, course):
    bring_in(head, unit, [row(0.3)] * 3, "Experts", 2019)
    report = bring_in(head, unit, [row(1, role="student")] * 5).round.evaluations.get()
    assert change_in(report) == "incomparable"
    page = signed_in(head).get(url("teaching_report", report)).text
    assert re.search(r'aria-label="Trend. Experts: 0.30 \* \(0.\d+ to 0.\d+\)\. ', page)
    assert "* Other indicators, other groups of raters" in page


def test_a_new_model_alone_makes_no_trend(head, unit, course):
    def report(year, overall, others):
        rows = [row(0.5, overall="")] * 20 + [row(0.5, "", "", overall=overall)] * others
        rows += [row(1, "", "")] * 10
        return bring_in(head, unit, rows, str(year), year).round.evaluations.get()

    before, now = report(2019, 0.3, MIN_ROWS), report(2020, 1, 4 * MIN_ROWS)
    assert now.figures["low"] > before.figures["high"]
    assert change_in(now) == "unclear"
