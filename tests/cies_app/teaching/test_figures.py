"""All ratings here are synthetic."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.models import IndexVersion, TeachingUnit, UnitMember
from cies_app.services.teaching.figures import figures_of
from cies_app.services.teaching.our_index import DEFINITION
from cies_app.services.teaching.reports import change_in
from cies_app.services.teaching.scale import LEVELS, grade_of
from grading.teaching.model import LEAST_ROWS
from tests.cies_app.teaching.rounds import CODES, answer, appraise, bring_in, levels, row

INDEX = IndexVersion(number=1, definition=DEFINITION)
RATINGS = st.lists(
    st.lists(st.sampled_from(LEVELS), min_size=25, max_size=25), min_size=1, max_size=4
)


def figures(**groups):
    rated = {name: [(list(each), None) for each in rows] for name, rows in groups.items()}
    return figures_of(rated, INDEX, lambda rows: (rows.mean(axis=1), np.zeros(len(rows))))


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
    drawn = np.random.default_rng(0).choice(LEVELS, (2 * LEAST_ROWS, 25))
    rows = [["", "", "expert", *each, each[CODES.index("D4")]] for each in drawn]
    abroad = TeachingUnit.with_slug("abroad")
    UnitMember.objects.create(unit=abroad, user=head, role="administrator")
    bring_in(head, abroad, rows[: LEAST_ROWS - 1])
    assert bring_in(head, unit, rows[:1], "One").round.method["overall_ratings"] == 1
    bring_in(head, unit, rows[1:], synthetic=True)

    appraise(head, evaluation, expert, levels(0.7, D4=0.3, overall=0.3))
    found, method = closed(), evaluation.round.method
    assert (method["basis"], method["synthetic"]) == ("model", True)
    assert method["card"]["rows"] == len(rows) + 1
    assert (found["grade"], found["gains"][0]["code"]) == ("weak", "D4")


def test_equal_overall_ratings_leave_the_weighted_mean(head, unit):
    method = bring_in(head, unit, [row()] * LEAST_ROWS).round.method
    assert (method["basis"], method["overall_ratings"]) == ("weighted_mean", LEAST_ROWS)


def test_a_change_is_named_only_when_the_intervals_part(head, unit, course):
    given = {2018: [0.3] * 3, 2019: [0.7] * 4, 2020: [0.5, 1], 2017: [1] * 3}
    reports = [
        bring_in(head, unit, map(row, each), str(year), year).round.evaluations.get()
        for year, each in given.items()
    ]
    assert [change_in(report) for report in reports] == [None, "higher", "unclear", None]
    reports[2].refresh_from_db()
    assert [point["score"] for point in reports[2].figures["earlier"]] == [0.3, 0.7]
