"""The model of marks alone. The features are synthetic."""

from dataclasses import replace

import numpy as np
import pytest

from grading import BadInput, Criteria, load_model
from grading.network.agreement import agreement
from grading.network.marks import MARKS_FORMAT, load_marks
from grading.network.training.examples import Graded
from grading.network.training.folds import Folds
from grading.network.training.marks import train_marks
from grading.network.training.scales import scales_of
from tests.synthetic_features import class_on_a_scale


def with_one_fail(examples):
    passed = [replace(each, qualified=bool(place)) for place, each in enumerate(examples)]
    return Graded.of(passed, for_verdicts=False)


@pytest.fixture(scope="module")
def model():
    return train_marks(with_one_fail(class_on_a_scale(36, seed=0)))


def test_a_class_with_one_fail_teaches_the_rows_that_follow_the_talks(model):
    others = class_on_a_scale(27, seed=1)
    said = [(each, model.propose(each.features, Criteria())) for each in others]
    pairs = [(each.levels["scale"][0], levels["scale"].level) for each, levels in said if levels]
    assert len(pairs) >= 24
    found = agreement(*zip(*pairs, strict=True), range(len(pairs)), 5)
    assert found.weighted_kappa.value >= 0.75
    assert {key for _, levels in said for key in levels} == {"scale", "eyes"}


def test_a_row_about_what_is_waived_is_left_to_the_teacher(model):
    talk = class_on_a_scale(5, seed=2)[4].features
    assert model.propose(talk, Criteria(waived=("picture",))).keys() == {"scale"}


def test_a_students_own_level_never_moves_what_is_proposed_for_their_fold():
    graded = with_one_fail(class_on_a_scale(18, seed=0))
    folds, given = Folds(graded, 0), graded.levels["scale"]
    first = folds.fold_of == 0
    proposed = [
        scales_of(replace(graded, levels={"scale": each}), folds)["scale"].held_out_levels()
        for each in (given, np.where(first, 4 - given, given))
    ]
    assert (proposed[0] == proposed[1])[first].all()
    assert (proposed[0] != proposed[1])[~first].any()


def test_too_few_students_or_one_level_for_all_teach_nothing():
    alike = [replace(each, levels={"scale": (4, 5)}) for each in class_on_a_scale(12, seed=0)]
    assert train_marks(with_one_fail(alike)) is None
    assert train_marks(with_one_fail(class_on_a_scale(11, seed=0))) is None


def test_its_file_gives_it_back_and_can_never_be_read_as_a_model_of_verdicts(model, tmp_path):
    file, talk = model.save(tmp_path), class_on_a_scale(5, seed=2)[4].features
    assert load_marks(file).propose(talk, Criteria()) == model.propose(talk, Criteria()) != {}
    with pytest.raises(BadInput, match="not a model made by"):
        load_model(file)
    with pytest.raises(BadInput, match="newer CIES"):
        load_marks(replace(model, format=MARKS_FORMAT + 1).save(tmp_path))
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(BadInput, match="damaged"):
        load_marks(file)
