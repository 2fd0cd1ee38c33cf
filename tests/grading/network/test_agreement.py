import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics

from grading.network.agreement import agreement, calibration, flags, mean_difference


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(0, 9)), min_size=2))
def test_the_figures_are_those_of_scikit_learn_and_lie_in_their_intervals(rows):
    marks, proposed, students = zip(*rows, strict=True)
    assume(len(set(marks)) > 1)
    found, levels = agreement(marks, proposed, students, 4), range(4)
    expected = {
        "accuracy": metrics.accuracy_score(marks, proposed),
        "balanced_accuracy": metrics.balanced_accuracy_score(marks, proposed),
        "kappa": metrics.cohen_kappa_score(marks, proposed),
        "weighted_kappa": metrics.cohen_kappa_score(
            marks, proposed, labels=levels, weights="quadratic"
        ),
    }
    for name, value in expected.items():
        figure = getattr(found, name)
        assert figure.value == pytest.approx(value, abs=6e-4)
        assert figure.low <= figure.value <= figure.high
    assert np.array_equal(found.confusion, metrics.confusion_matrix(marks, proposed, labels=levels))


@pytest.mark.parametrize("levels", [2, 5])
def test_an_interval_holds_the_truth_about_as_often_as_it_says(levels):
    random = np.random.default_rng(0)
    marks = random.integers(levels, size=4000)
    proposed = (marks + random.choice([-1, 0, 1], 4000, p=[0.15, 0.7, 0.15])).clip(0, levels - 1)
    truth = metrics.cohen_kappa_score(marks, proposed, weights="quadratic")
    classes = zip(marks.reshape(-1, 40), proposed.reshape(-1, 40), strict=True)
    figures = [agreement(*grades, range(40), levels).weighted_kappa for grades in classes]
    assert np.mean([figure.low <= truth <= figure.high for figure in figures]) >= 0.9


def test_levels_far_from_any_in_use_make_no_guess_look_like_agreement():
    marks, proposed = [0, 1, 2, 3] * 3, [0, 0, 1, 3, 2, 1, 3, 2, 1, 3, 2, 2]
    on_four = agreement(marks, proposed, range(12), 4).weighted_kappa
    out_of_20 = agreement(np.add(marks, 15), np.add(proposed, 15), range(12), 21).weighted_kappa
    assert on_four.low < 0.3 < on_four.value
    assert out_of_20.low == pytest.approx(on_four.low, abs=0.05)


def test_more_videos_of_the_same_students_make_nothing_surer():
    marks = [0, 1] * 4
    once = agreement(marks, marks, range(8)).accuracy
    assert once == agreement(marks * 10, marks * 10, [*range(8)] * 10).accuracy
    assert once.low < 0.8


def test_what_the_grades_do_not_define_is_none():
    assert agreement([], [], []).accuracy is None
    passed = agreement([True] * 3, [True] * 3, "abc")
    assert passed.accuracy.value == 1
    assert (passed.kappa, passed.balanced_accuracy, passed.mean_difference) == (None,) * 3
    assert (flags(passed), calibration([], []).error) == ((), None)
    with pytest.raises(ValueError, match="from 0 to 1"):
        agreement([2], [0], "a")


def test_calibration_weighs_each_bin_by_its_count():
    found = calibration([1, 1, 1, 0, 0], [1.0, 0.9, 0.95, 0.95, 0.1])
    assert [(each.count, each.share) for each in found.bins] == [(1, 0), (4, 0.75)]
    assert found.error == pytest.approx(0.2 * 0.1 + 0.8 * 0.2)


def test_each_part_of_the_standard_raises_its_flag():
    marks, lenient = [0, 1] * 10, [1, 1] * 4 + [0, 1] * 6
    teachers = agreement(marks, marks, range(20))
    group = mean_difference(marks[:8], lenient[:8], everyone=(marks, lenient))
    assert group == pytest.approx(0.5 / np.sqrt((0.25 + 0.21) / 2), abs=1e-3)
    raised = flags(agreement(marks, lenient, range(20)), teachers, {"a": group, "b": -0.1})
    assert [(flag.kind, flag.group) for flag in raised] == [
        ("weighted_kappa", ""),
        ("below_teachers", ""),
        ("mean_difference", ""),
        ("group_difference", "a"),
    ]
    assert flags(teachers, teachers) == ()


def test_a_web_process_gets_figures_and_the_takeover_rule_without_heavy_imports():
    script = (
        "import sys, grading.network.training.promotion, grading.network.card; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "grading.network.agreement" in loaded
    assert not {"torch", "scipy", "sklearn"} & set(loaded)
