"""Ordered scales and rubric rows. The features are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit

from grading import Criteria, fit, judge, load_model, run_training
from grading.commands.train_report import print_card
from grading.network.agreement import agreement
from grading.network.card import read_card
from grading.network.inputs import COLUMNS
from grading.network.ordinal import OrdinalHead, median_level
from grading.network.training.comparison import METHODS, compare
from grading.network.training.examples import Graded
from tests.synthetic_features import class_on_a_scale, graded_class


@pytest.fixture(scope="module")
def training():
    examples = class_on_a_scale(54, seed=0)
    examples[0] = replace(examples[0], levels={"rare": (1, 4)})
    return run_training(examples, pass_from={"scale": 2})


def test_levels_are_proposed_for_unseen_students_and_agree_with_the_verdict(training):
    others = class_on_a_scale(45, seed=1)
    said = [judge(each.features, model=training.model) for each in others]
    for key, count in (("scale", 5), ("eyes", 3)):
        marks, proposed = [e.levels[key][0] for e in others], [s.levels[key].level for s in said]
        assert agreement(marks, proposed, range(45), count).weighted_kappa.value >= 0.75
    assert all((s.levels["scale"].level >= 2) == (s.verdict == "qualified") for s in said)
    assert all((held.levels["scale"] >= 2) == held.qualified for held in training.held_out)


def test_a_row_that_was_not_shown_to_be_learnt_is_never_proposed(training):
    proposed = {key: scale.proposed for key, scale in training.model.card.scales.items()}
    assert proposed == {"scale": True, "eyes": True, "luck": False}
    talk = class_on_a_scale(1, seed=2)[0].features
    assert judge(talk, model=training.model).levels.keys() == {"scale", "eyes"}


def test_a_row_about_what_is_waived_is_left_to_the_teacher(training):
    talk = class_on_a_scale(1, seed=2)[0].features
    assert judge(talk, Criteria(waived=("picture",)), training.model).levels.keys() == {"scale"}


def test_the_file_gives_the_ordinal_heads_back(training, tmp_path):
    model, talk = training.model, class_on_a_scale(1, seed=2)[0].features
    assert read_card(model.save(tmp_path)) == model.card
    assert load_model(tmp_path).predict(talk) == model.predict(talk)


def test_a_released_model_still_proposes_the_median_of_the_chances_that_it_reports(training):
    released = replace(training.model, card=replace(training.model.card, format=2))
    for each in class_on_a_scale(45, seed=1):
        said = released.predict(each.features).levels["scale"]
        up_to = np.cumsum([0, *said.probabilities])
        assert up_to[said.level] <= 0.503
        assert up_to[said.level + 1] >= 0.497

    # The head gives the four levels 5%, 5%, 35% and 55%, and the verdict is barely a pass.
    margins = logit([0.05, 0.1, 0.45])
    assert median_level(margins, 2, 0.6, weighed=True).level == 2
    assert median_level(margins, 2, 0.6).level == 3


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.integers(0, 4), min_size=1, max_size=30), st.integers(1, 4), st.floats(0, 1))
def test_whatever_levels_were_given_a_proposal_is_on_the_verdicts_side(levels, mark, qualified):
    means = np.random.default_rng(0).normal(size=(len(levels), len(COLUMNS)))
    head = OrdinalHead.fitted_to(means, np.array(levels), 5)
    proposed = median_level(head.margins(3 * means[0]), mark, qualified)
    assert (proposed.level >= mark) == (qualified >= 0.5)
    assert sum(proposed.probabilities[mark:]) == pytest.approx(qualified, abs=0.003)
    assert sum(proposed.probabilities) == pytest.approx(1, abs=0.003)


@pytest.mark.parametrize(
    ("levels", "mark", "cause"),
    [((5, 5), 2, "no level 5"), ((0, 4), 2, "both 4 and 5"), ((0, 5), 0, "each side")],
)
def test_levels_that_make_no_sense_train_nothing(levels, mark, cause):
    first, *others = class_on_a_scale(18, seed=0)
    with pytest.raises(ValueError, match=cause):
        fit([replace(first, levels={"scale": levels}), *others], pass_from={"scale": mark})


def test_a_comparison_gives_each_method_only_its_own_inputs(training, capsys):
    """Here the embeddings are noise, and each channel's signals tell half of the rule."""
    rows = compare(Graded.of(graded_class(20, seed=0)))
    *published, seen, heard, ours = (row.auc for row in rows)
    assert ours > max(*published, seen, heard)
    print_card(replace(training.model.card, comparison=rows))
    printed = capsys.readouterr().out
    assert all(text in printed for text in (*METHODS, "weighted kappa"))
