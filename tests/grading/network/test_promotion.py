"""The verdicts here are synthetic: each is right with a set chance."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from grading.network.training.promotion import (
    RISK,
    Case,
    Needed,
    contest,
    next_try_at,
    still_needed,
)


def cases(random, count, candidate, in_use, share_qualified=0.5):
    def verdict(qualified, chance):
        return qualified == (random.random() < chance)

    grades = (random.random(count) < share_qualified).tolist()
    return [Case(n, q, verdict(q, candidate), verdict(q, in_use)) for n, q in enumerate(grades)]


def takes_over_in_term(term):
    tries, size = 0, 16
    while size <= len(term):
        if not still_needed((case.student, case.qualified) for case in term[:size]):
            if contest(term[:size], tries).takes_over:
                return True
            tries += 1
        size = next_try_at(size)
    return False


@pytest.mark.parametrize(("skill", "share_qualified"), [(0.5, 0.5), (0.8, 0.5), (0.8, 0.85)])
def test_an_equal_candidate_seldom_wins_however_often_it_tries(skill, share_qualified):
    random = np.random.default_rng(0)
    terms = [cases(random, 200, skill, skill, share_qualified) for _ in range(100)]
    assert np.mean([takes_over_in_term(term) for term in terms]) <= RISK


def test_a_clearly_better_candidate_takes_over_within_a_term():
    random = np.random.default_rng(1)
    assert np.mean([takes_over_in_term(cases(random, 60, 0.95, 0.55)) for _ in range(50)]) >= 0.9


def test_all_tries_together_spend_no_more_than_the_risk():
    assert 0.99 * RISK < sum(contest([], tries).threshold for tries in range(1000)) <= RISK


def test_with_equal_weights_it_is_the_sign_test():
    made = [
        Case(n, n % 2 == 0, (n % 2 == 0) == (n >= 2), (n % 2 == 0) == (n < 8)) for n in range(20)
    ]
    outcome = contest(made, 0)
    assert outcome.p_value == pytest.approx(binomtest(12, 14, alternative="greater").pvalue)
    assert (outcome.takes_over, outcome.candidate, outcome.in_use) == (True, 0.9, 0.4)
    assert not contest(made, 10).takes_over


def test_one_students_many_videos_win_once():
    level = [Case(n, n % 2 == 0, n % 2 == 0, n % 2 == 0) for n in range(20)]
    assert contest(level + [Case("keen", False, False, True)] * 30, 0).p_value == 0.5


def test_beating_bad_criteria_is_not_enough_without_beating_a_guess():
    assert not contest(cases(np.random.default_rng(2), 200, 0.5, 0.1), 0).takes_over


def test_passing_everyone_wins_nothing_in_a_course_that_most_pass():
    made = cases(np.random.default_rng(3), 300, 1, 0.5, share_qualified=0.9)
    assert not contest([replace(case, candidate=True) for case in made], 0).takes_over


def test_blind_marks_can_win_where_teachers_confirm_what_they_are_shown():
    random = np.random.default_rng(4)
    confirmed = cases(random, 200, 0.7, 1)
    blind = [replace(c, student=-1 - c.student, blind=True) for c in cases(random, 50, 0.97, 0.55)]
    outcome = contest(confirmed + blind, 0)
    assert (outcome.takes_over, outcome.on_blind_marks, outcome.students) == (True, True, 50)
    assert not contest(confirmed + [replace(case, blind=False) for case in blind], 0).takes_over


def test_what_is_needed_counts_students_and_too_few_never_win():
    grades = [(n, True) for n in range(20)] + [(n % 7, False) for n in range(20)]
    assert still_needed(grades) == Needed(qualified=0, unqualified=1)
    assert not still_needed([*grades, (7, False)])
    assert not contest([Case(n, q, q, not q) for n, q in grades], 0).takes_over
