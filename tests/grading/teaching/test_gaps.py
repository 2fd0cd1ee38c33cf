import numpy as np
import pytest

from grading.teaching.gaps import filled
from grading.teaching.model import fit
from grading.teaching.settings import ElmSettings
from tests.grading.teaching.surveys import COLUMNS, survey

NAN = np.nan


def with_gaps(ratings, share):
    return np.where(np.random.default_rng(1).random(ratings.shape) < share, NAN, ratings)


@pytest.fixture(scope="module")
def model():
    ratings, overall = survey(200)
    overall[0], ratings[1] = NAN, NAN
    return fit(with_gaps(ratings, 0.1), overall, COLUMNS, elm=ElmSettings(budget=5))


def test_a_gap_gets_the_raters_typical_answer_on_that_scale():
    scales = np.array([(1, 5)] * 4 + [(0, 100)], float)
    ratings = np.array([[1, 4, 5, NAN, 90], [NAN, 2, NAN, NAN, NAN]])
    assert filled(ratings, scales).tolist() == [[1, 4, 5, 4, 90], [2, 2, 2, 2, 50]]


def test_filling_keeps_each_answer_and_ignores_other_rows_and_the_order_of_columns():
    ratings, scales = with_gaps(survey(200)[0], 0.4), np.tile([1.0, 5], (4, 1))
    whole, given = filled(ratings, scales), ~np.isnan(ratings)
    assert np.isfinite(whole).all()
    np.testing.assert_equal(whole[given], ratings[given])
    np.testing.assert_equal(filled(ratings[7:9], scales), whole[7:9])
    np.testing.assert_equal(filled(ratings[:, ::-1], scales), whole[:, ::-1])


def test_only_rows_with_nothing_to_learn_from_are_not_used(model):
    assert model.card.rows == 198


def test_rows_with_gaps_are_scored_within_intervals_that_still_hold(model):
    ratings, overall = survey(1000, seed=3)
    ratings[:, 1:] = with_gaps(ratings[:, 1:], 0.5)
    found = model.predict(ratings)
    assert np.corrcoef(found.scores, overall)[0, 1] > 0.9
    assert ((found.low <= overall) & (overall <= found.high)).mean() >= 0.9


def test_a_row_without_any_rating_gets_no_score(model):
    found = model.predict([[NAN] * 4, [5, 5, 5, 5]])
    assert [np.isnan(each).tolist() for each in vars(found).values()] == [[True, False]] * 4
