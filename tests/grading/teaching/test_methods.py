import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.ensemble import ExtraTreesRegressor

from grading.teaching.experiments.comparison import SEARCHES
from grading.teaching.figures import rmse
from grading.teaching.methods import kernel
from grading.teaching.methods.catalogue import blend_shares
from grading.teaching.methods.elm import FUNCTIONS, searched_elm
from grading.teaching.methods.forest import Forest
from grading.teaching.methods.linear import ridge
from grading.teaching.methods.searches import at_random, cuckoo, levy_steps, search
from grading.teaching.rows import Rows
from grading.teaching.settings import ACTIVATIONS, ElmSettings
from tests.grading.teaching.surveys import survey


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def bowl(point):
    return float(((point - 0.3) ** 2).sum())


@pytest.mark.parametrize("budget", [1, 10, 11, 57])
@pytest.mark.parametrize("name", SEARCHES)
def test_each_search_spends_exactly_its_budget_inside_the_cube(name, budget, rng):
    tried = []

    def error_of(point):
        tried.append(point.copy())
        return bowl(point)

    found = search(SEARCHES[name], error_of, (3, 4), budget, rng, keep=3)
    assert len(tried) == len(found.progress) == budget
    assert np.abs(tried).max() <= 1
    assert [bowl(point) for point in found.points] == sorted(map(bowl, tried))[:3]


@pytest.mark.parametrize("name", ["CS-ELM", "GA-ELM", "PSO-ELM"])
def test_each_search_finds_a_bowls_floor_better_than_chance(name, rng):
    own, chance = (search(s, bowl, (4, 5), 600, rng, 1) for s in (SEARCHES[name], at_random))
    assert own.progress[-1] < chance.progress[-1] / 3


def test_levy_steps_have_the_tail_of_their_exponent(rng):
    steps = np.abs(levy_steps((400_000,), rng))
    assert np.log2((steps > 10).sum() / (steps > 20).sum()) == pytest.approx(1.5, abs=0.15)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_an_elm_errs_on_new_rows_about_as_its_fitness_says(activation, rng):
    assert set(FUNCTIONS) == set(ACTIVATIONS)
    settings = ElmSettings(activation, hidden=20, budget=20)
    elm, progress = searched_elm(Rows.of(*survey(1000)), rng, settings, cuckoo)
    ratings, overall = survey(1000, seed=1)
    assert rmse(elm.predict(ratings), overall) == pytest.approx(progress[-1], rel=0.12)
    assert progress[-1] < overall.std() / 2


def test_merging_equal_rows_changes_no_regression(rng):
    rows = Rows.of(*survey(400))
    assert len(rows.merged()) < rows.merged().counts.sum() == 400
    assert ridge(rows.merged(), rng).weights == pytest.approx(ridge(rows, rng).weights)


def test_stored_trees_answer_as_scikit_learns_do():
    grown = ExtraTreesRegressor(5, random_state=0).fit(*survey(200))
    ratings, _ = survey(200, seed=1)
    assert Forest.of(grown).predict(ratings) == pytest.approx(grown.predict(ratings))


def test_a_kernel_solved_in_parts_is_close_to_the_whole(rng, monkeypatch):
    ratings = rng.uniform(1, 5, (900, 2))
    rows = Rows.of(ratings, ratings.prod(axis=1))
    whole = kernel.smooth_kernel_elm(rows, rng).predict(ratings)
    monkeypatch.setattr(kernel, "MAX_ROWS_A_SOLVE", 300)
    assert 0 < rmse(kernel.smooth_kernel_elm(rows, rng).predict(ratings), whole) < 0.05


def test_the_blend_has_the_shares_that_a_general_solver_finds(rng):
    overall = rng.normal(size=500)
    scores = overall[:, None] + rng.normal(size=(500, 3)) * [0.5, 0.7, 1]
    best = minimize(
        lambda shares: rmse(scores @ shares, overall),
        np.full(3, 1 / 3),
        bounds=[(0, 1)] * 3,
        constraints={"type": "eq", "fun": lambda shares: shares.sum() - 1},
    )
    assert blend_shares(scores, overall) == pytest.approx(best.x, abs=0.005)
