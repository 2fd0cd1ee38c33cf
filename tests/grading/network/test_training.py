from dataclasses import replace

import numpy as np
import pytest

from grading import BadInput, Example, fit, judge, load_model
from grading.network.card import read_card
from tests.synthetic_features import features, graded_class, student


@pytest.fixture(scope="module")
def model():
    return fit(graded_class(40, seed=0))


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
    assert fit(graded_class(40, seed=0)).card == model.card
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
