import weakref
from dataclasses import replace

import numpy as np
import pytest

from grading import BadInput, Example, fit, judge, load_model, run_training
from grading.network.agreement import calibration
from grading.network.card import read_card
from grading.network.training.examples import Graded
from grading.network.training.folds import Folds
from grading.runtime.threads import torch_threads
from tests.synthetic_features import class_model, features, graded_class, student


@pytest.fixture(scope="module")
def model():
    return class_model()


def test_a_model_learns_a_rule_that_needs_both_channels(model):
    assert model.card.balanced_accuracy >= 0.9
    assert model.card.beats_chance
    others = graded_class(40, seed=1)
    right = [(judge(e.features, model=model).verdict == "qualified") == e.qualified for e in others]
    assert np.mean(right) >= 0.9


def test_a_fail_names_what_fell_short(model):
    random = np.random.default_rng(2)
    away, halting = (judge(student(random, f, not f), model=model) for f in (False, True))
    assert (away.basis, away.model_version) == ("model", model.card.version)
    assert "faces the camera less" in away.reasons[1]
    assert "halts more often" in halting.reasons[1]


def test_segments_are_equal_and_cover_the_recording(model):
    talk = student(np.random.default_rng(3), True, True, seconds=43)
    segments = judge(talk, model=model).timeline.segments
    assert {segment.end - segment.start for segment in segments} == {8}
    assert (segments[0].start, segments[-1].end, len(segments)) == (0, 43, 6)


def test_a_model_still_ranks_the_sound_when_the_picture_is_missing(model):
    def without_picture(fluent):
        talk = student(np.random.default_rng(4), True, fluent, problems=["no_video"])
        del talk.signals["facing_camera"], talk.embeddings["picture"]
        return judge(talk, model=model)

    assert without_picture(True).probability > without_picture(False).probability + 0.3
    assert without_picture(True).verdict != "unqualified"


def test_a_model_gives_no_probability_for_a_silent_recording(model):
    assessment = judge(features(problems=["silent"]), model=model)
    assert (assessment.verdict, assessment.probability) == ("cannot_assess", None)


def test_a_students_own_videos_never_vouch_for_each_other():
    """Grades that go by person alone look learnable only if a student is split over folds."""
    random = np.random.default_rng(5)
    people = [student(random, True, True) for _ in range(16)]
    examples = [Example(p, str(n), n % 2 == 0) for n, p in enumerate(people) for _ in range(4)]
    assert not fit(examples).card.beats_chance


def test_the_same_seed_gives_the_same_model_and_its_file_gives_it_back(model, tmp_path):
    assert fit(iter(graded_class(40, seed=0))).card == model.card
    file = model.save(tmp_path)
    talk = student(np.random.default_rng(6), True, False, seconds=30)
    assert load_model(tmp_path).predict(talk) == model.predict(talk)
    assert read_card(file) == model.card


def test_a_damaged_model_gives_no_verdict(model, tmp_path):
    file = model.save(tmp_path)
    stored = bytearray(file.read_bytes())
    stored[-2] ^= 0x40
    file.write_bytes(stored)
    with pytest.raises(BadInput, match="damaged"):
        load_model(file)
    file.write_text("notes")
    with pytest.raises(BadInput, match="not a model"):
        load_model(file)


def test_too_few_students_of_a_grade_train_nothing():
    examples = [replace(e, student="one") if e.qualified else e for e in graded_class(20, seed=0)]
    with pytest.raises(ValueError, match="1 qualified and 10 unqualified"):
        fit(examples)


def test_a_dozen_videos_teach_two_reasons_to_fail():
    model = fit(graded_class(12, seed=2))
    low, high = model.card.balanced_accuracy_interval
    assert low <= model.card.balanced_accuracy <= high
    others = graded_class(40, seed=3)
    right = [(judge(e.features, model=model).verdict == "qualified") == e.qualified for e in others]
    assert np.mean(right) >= 0.85


def test_probabilities_mean_what_they_say_where_teachers_disagree_and_most_pass():
    def marked(size, seed):
        random = np.random.default_rng(seed)
        return [
            replace(each, qualified=random.random() < (0.95 if each.qualified else 0.55))
            for each in graded_class(size, seed)
        ]

    model, others = fit(marked(100, seed=0)), marked(300, seed=1)
    said = [model.predict(each.features).probability for each in others]
    assert calibration([each.qualified for each in others], said, bins=5).error <= 0.1


@torch_threads()
def test_a_folds_own_grades_reach_neither_its_network_nor_its_calibration():
    graded = Graded.of(graded_class(20, seed=0))
    honest, tampered = Folds(graded, seed=0), Folds(graded, seed=0)
    held = honest.fold_of == 0
    tampered.qualified = graded.qualified ^ held
    assert tampered.blend((0,)) == honest.blend((0,))
    assert tampered.blend((1,)) != honest.blend((1,))
    first = graded.digests[held.argmax()]
    assert tampered.blended((0,)).logit(first) == honest.blended((0,)).logit(first)


def test_held_out_results_keep_the_examples_order_and_give_the_cards_figures():
    examples, shares = graded_class(16, seed=4), []
    examples.insert(3, Example(features(problems=["silent"]), "muted", False))
    training = run_training(examples, on_progress=shares.append)
    assert [held is None for held in training.held_out] == [index == 3 for index in range(17)]
    pairs = [(e, held) for e, held in zip(examples, training.held_out, strict=True) if held]
    card = training.model.card
    assert card.accuracy == pytest.approx(
        np.mean([e.qualified == held.qualified for e, held in pairs]), abs=1e-3
    )
    assert [point.videos for point in card.learning_curve] == [3, 6, 10, 13]
    assert card.learning_curve[-1].balanced_accuracy == card.balanced_accuracy
    assert (shares, shares[-1]) == (sorted(shares), 1)
    assert "student" not in str(card.as_dict().values())


def test_training_lets_go_of_each_videos_features_and_keeps_little_of_an_hour():
    alive = weakref.WeakSet()

    def hours():
        for index in range(8):
            assert len(alive) <= 2
            alive.add(talk := student(np.random.default_rng(index), True, True, seconds=3600))
            yield Example(talk, str(index), index % 2 == 0)

    digests = Graded.of(hours()).digests
    assert all(d.segments.nbytes < 60_000 and d.starts[-1] == 3592 for d in digests)


def test_further_work_of_a_student_is_tried_by_a_network_that_never_met_them():
    examples = graded_class(16, seed=0)
    training = run_training(examples)
    again = [training.try_on(each).probability for each in examples]
    assert again == [each.probability for each in training.held_out]
    stranger = replace(examples[0], student="someone new")
    assert (
        training.try_on(stranger).probability
        == training.model.predict(stranger.features).probability
    )


def test_the_learning_curve_draws_its_line_where_the_verdict_does():
    mostly_passed = [replace(e, qualified=n % 5 > 0) for n, e in enumerate(graded_class(20, 0))]
    with torch_threads():
        folds = Folds(Graded.of(mostly_passed), seed=0)
        assert (folds.verdicts_from(len(folds.all) - 1) == (folds.probabilities() >= 0.5)).all()
