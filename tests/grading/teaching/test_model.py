import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from grading.teaching import storage
from grading.teaching.experiments.comparison import compare
from grading.teaching.figures import rmse
from grading.teaching.grades import PUBLISHED_LEVELS
from grading.teaching.methods.elm import cs_elm, plain_elm
from grading.teaching.model import MIN_ROWS, TeachingModel, fit
from grading.teaching.rows import Rows, varied
from grading.teaching.settings import ElmSettings
from grading.teaching.training_sheet import read_training_sheet
from tests.grading.teaching.surveys import COLUMNS, survey

QUICK = ElmSettings(budget=12)


@pytest.fixture(scope="module")
def model():
    return fit(*survey(600), COLUMNS, elm=QUICK)


@pytest.fixture(scope="module")
def real(shared):
    sheet = read_training_sheet(shared / "data/teaching/survey.csv", "Q10")
    rows = Rows.of(sheet.ratings, sheet.overall)
    order = np.random.default_rng(0).permutation(len(rows))
    return rows[order[:3150]], rows[order[3150:]], sheet.columns


def test_the_survey_is_scored_well_on_rows_not_trained_on(real):
    training, test, columns = real
    found = fit(training.ratings, training.overall, columns).predict(test.ratings)
    assert rmse(found.scores, test.overall) <= 0.40
    assert np.corrcoef(found.scores, test.overall)[0, 1] >= 0.948
    covered = (found.low <= test.overall) & (test.overall <= found.high)
    assert covered.mean() >= 0.9
    assert covered[varied(test.ratings)].mean() >= 0.87


def test_the_surveys_grades_are_exact_in_cross_validation_over_all_its_rows(real):
    """One split's share varies by about a point, and this split's is 85.7%."""
    training, test, columns = real
    ratings, overall = np.r_[training.ratings, test.ratings], np.r_[training.overall, test.overall]
    assert fit(ratings, overall, columns).card.accuracy >= 0.86


def test_the_cs_elm_beats_the_plain_elm_on_each_of_ten_seeds(real):
    training, test, _ = real

    def error(learn, seed, hidden):
        elm = learn(training, np.random.default_rng(seed), settings=ElmSettings(hidden=hidden))
        return rmse(elm.predict(test.ratings).clip(1, 5), test.overall)

    for seed in range(10):
        assert error(cs_elm, seed, 30) < min(error(plain_elm, seed, n) for n in (30, 90))


def test_the_card_foretells_the_error_and_coverage_on_new_rows(model):
    ratings, overall = survey(4000, seed=1)
    found = model.predict(ratings)
    assert rmse(found.scores, overall) == pytest.approx(model.card.rmse, rel=0.1)
    assert np.mean(found.grades == overall) == pytest.approx(model.card.accuracy, abs=0.05)
    assert np.mean((found.low <= overall) & (overall <= found.high)) == pytest.approx(0.9, abs=0.04)


def test_noise_is_not_reported_as_learnt():
    ratings, overall = survey(300)
    card = fit(ratings, np.random.default_rng(1).permutation(overall), COLUMNS, elm=QUICK).card
    assert card.rmse > 0.97 * overall.std()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(arrays(float, (5, len(COLUMNS)), elements=st.floats(1, 5)))
def test_a_score_lies_in_its_interval_and_its_grade_and_ignores_other_rows(model, ratings):
    found = model.predict(ratings)
    assert (np.diff([[1] * 5, found.low, found.scores, found.high, [5] * 5], axis=0) >= 0).all()
    assert (np.abs(found.scores - found.grades) <= 0.5).all()
    assert model.predict(ratings[:1]).scores[0] == pytest.approx(found.scores[0], abs=1e-4)


def test_a_seed_repeats_and_another_differs():
    first, again, other = (fit(*survey(60), COLUMNS, seed=n, elm=QUICK) for n in (3, 3, 4))
    assert first.to_bytes() == again.to_bytes()
    assert first.card.rmse != other.card.rmse


def test_a_curved_mark_out_of_100_is_learnt_in_its_own_units_with_five_bands():
    ratings = np.random.default_rng(0).uniform(1, 5, (700, len(COLUMNS)))
    marks = 50 + 2 * ratings[:, 0] * ratings[:, 1] - 3 * (ratings[:, 2] - 3) ** 2
    model = fit(ratings[:500], marks[:500], COLUMNS, elm=QUICK)
    found = model.predict(ratings[500:])
    ridge = next(row for row in model.card.comparison if row.method == "ridge")
    assert rmse(found.scores, marks[500:]) < ridge.rmse / 4
    assert model.card.grade_edges == pytest.approx(np.linspace(*model.bounds, 6)[1:-1])
    assert (found.grades == 1 + np.digitize(found.scores, model.card.grade_edges)).all()


def test_given_levels_are_the_grades_and_the_scale_though_some_were_never_used():
    ratings, overall = (np.take(PUBLISHED_LEVELS, x.clip(3).astype(int) - 1) for x in survey(80))
    model = fit(ratings, overall, COLUMNS, levels=PUBLISHED_LEVELS[::-1], elm=QUICK)
    assert model.card.grades == PUBLISHED_LEVELS
    assert model.predict([[0.1] * 4, [1] * 4]).grades[1] == 1


def test_rows_of_one_answer_and_a_column_that_never_varies_are_no_obstacle():
    overall = np.resize([1.0, 2, 3, 4, 5], 60)
    for ratings in np.tile(overall[:, None], 4), np.column_stack([overall, np.full((60, 3), 3)]):
        found = fit(ratings, overall, COLUMNS, elm=QUICK).predict(ratings)
        assert (found.grades == overall).all()


def test_rows_that_cannot_be_learnt_from_or_scored_are_refused(model):
    ratings, overall = survey(MIN_ROWS)
    with pytest.raises(ValueError, match=f"needs {MIN_ROWS} rated rows"):
        fit(ratings[1:], overall[1:], COLUMNS)
    with pytest.raises(ValueError, match="nothing to learn"):
        fit(ratings, overall * 0, COLUMNS)
    with pytest.raises(ValueError, match="5 different numbers"):
        fit(ratings, overall, COLUMNS, levels=[1, 2])
    with pytest.raises(ValueError, match="Row 1, column Pace: 9 is outside the scale of 1 to 5"):
        model.predict([[1, 9, 1, 1]])
    with pytest.raises(ValueError, match="Row 1, column Clarity is not a finite number"):
        model.predict([[np.inf, 1, 1, 1]])


def test_no_rows_get_no_scores(model):
    assert model.predict(np.empty((0, len(COLUMNS)))).scores.shape == (0,)


def test_a_stored_model_scores_alike(model):
    stored, (ratings, _) = TeachingModel.from_bytes(model.to_bytes()), survey(50, seed=2)
    assert stored.card == model.card
    np.testing.assert_equal(vars(stored.predict(ratings)), vars(model.predict(ratings)))


def test_foreign_damaged_and_newer_bytes_are_told_apart(model, monkeypatch):
    data = bytearray(model.to_bytes())
    with pytest.raises(ValueError, match="not a model"):
        TeachingModel.from_bytes(data[:100])
    data[8 + int.from_bytes(data[:8], "little")] ^= 1
    with pytest.raises(ValueError, match="damaged"):
        TeachingModel.from_bytes(data)
    with monkeypatch.context() as later:
        later.setattr(storage, "MODEL_FORMAT", storage.MODEL_FORMAT + 1)
        newer = model.to_bytes()
    with pytest.raises(ValueError, match="newer"):
        TeachingModel.from_bytes(newer)


def test_a_comparison_chooses_its_settings_without_the_test_rows():
    training = Rows.of(*survey(60))
    one, other = (
        compare(training, Rows.of(*survey(30, seed)), COLUMNS, seeds=1, budget=2) for seed in (1, 2)
    )
    assert one.results != other.results
    for chosen in ("activations", "sweep", "search_settings", "plain_settings", "convergence"):
        assert getattr(one, chosen) == getattr(other, chosen)


@pytest.mark.parametrize(
    ("teachers", "by_teacher"),
    [(np.arange(60) % 5, True), (np.arange(60) % 4, False), (np.arange(60).clip(40), False)],
)
def test_folds_go_by_teacher_where_the_teachers_can_fill_them(teachers, by_teacher):
    model = fit(*survey(60), COLUMNS, teachers=teachers.tolist(), elm=QUICK)
    assert TeachingModel.from_bytes(model.to_bytes()).card.by_teacher == by_teacher


def test_unsettled_scores_do_not_jump_at_a_grades_edge(real):
    rows, _, columns = real
    settled, smooth = (
        fit(rows.ratings, rows.overall, columns, elm=QUICK, settle=each) for each in (True, False)
    )
    assert (bool(settled.settlers), smooth.settlers) == (True, [])
    assert smooth.card.rmse == min(row.rmse for row in smooth.card.comparison)
