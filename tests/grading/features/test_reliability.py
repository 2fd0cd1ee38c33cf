"""A fault of the recording never makes a fail. The features are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Band, Criteria, Example, Features, fit, judge, spans
from grading.assessment import Problem
from grading.features.problems import message_for
from tests.synthetic_features import class_model, features, student


def with_fault(talk, code, channel, stretches):
    problems = tuple(Problem(code, start, end, message_for(code)) for start, end in stretches)
    return replace(talk, problems=problems, lost={channel: spans.merged(stretches)})


def losing(talk, stretches):
    """The talk as it is heard when those stretches drop out."""
    lost = spans.merged(stretches)
    words = tuple(word for word in talk.words if not spans.holds(lost, word.start))
    heard = replace(talk, words=words, speech=spans.without(talk.speech, lost))
    return with_fault(heard, "dropouts", "sound", lost.tolist())


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.lists(st.tuples(st.integers(1, 45), st.integers(1, 14)), min_size=1, max_size=8),
    st.integers(80, 210),
)
def test_no_loss_of_sound_fails_a_good_talk(holes, pace):
    talk = features(words_per_minute=pace)
    spoilt = losing(talk, [(start, start + length) for start, length in holes])
    assert judge(talk).verdict == "qualified"
    assert judge(spoilt).verdict != "unqualified"
    assert judge(Features.from_bytes(spoilt.to_bytes())) == judge(spoilt)


def test_lost_sound_is_neither_a_pause_nor_slow_speech():
    assessment = judge(losing(features(), [(10, 20), (30, 40)]))
    assert (assessment.verdict, assessment.moments) == ("qualified", ())
    assert assessment.measures.words_per_minute == pytest.approx(130, abs=3)
    assert (assessment.measures.long_pauses_per_minute, assessment.measures.speech_share) == (0, 1)


def test_with_most_of_the_sound_lost_the_cause_is_given_once_and_nothing_is_measured():
    assessment = judge(losing(features(), [(5, 25), (30, 50)]))
    assert (assessment.verdict, assessment.reasons) == ("cannot_assess", (message_for("dropouts"),))
    assert assessment.measures.words_per_minute is None
    assert assessment.measures.presenter_visible == 1


def test_a_brief_fault_does_not_excuse_a_talk_that_is_far_too_slow():
    assert judge(losing(features(words_per_minute=40), [(10, 11)])).verdict == "unqualified"


@pytest.mark.parametrize(("pace", "verdict"), [(75, "cannot_assess"), (50, "unqualified")])
def test_slight_noise_puts_only_a_near_miss_in_doubt(pace, verdict):
    assert judge(features(words_per_minute=pace, marred=("sound",))).verdict == verdict


def test_a_key_term_may_have_been_lost():
    criteria = Criteria({}, ("pendulum",))
    assert judge(features(), criteria).verdict == "unqualified"
    assert judge(losing(features(), [(10, 11)]), criteria).verdict == "cannot_assess"


def test_a_dark_picture_bars_only_the_criteria_that_need_it():
    dark = with_fault(features(), "dark", "picture", [(0, 50)])
    assert (judge(dark).verdict, judge(dark).measures.presenter_visible) == ("qualified", None)
    assessment = judge(dark, Criteria({"presenter_visible": Band(low=0.8)}))
    assert (assessment.verdict, assessment.reasons[0]) == ("cannot_assess", message_for("dark"))


def test_a_model_proposes_no_fail_that_may_rest_on_a_flawed_channel():
    model = class_model()
    away = student(np.random.default_rng(2), facing=False, fluent=True)
    assert judge(away, model=model).verdict == "unqualified"
    for flawed in (
        with_fault(away, "dark", "picture", [(0, 4)]),
        replace(away, marred=("picture",)),
    ):
        assert judge(flawed, model=model).verdict == "cannot_assess"


def test_a_flaw_makes_no_fail_in_a_course_that_most_fail():
    random = np.random.default_rng(0)
    model = fit(Example(student(random, n < 5, True), str(n), n < 5) for n in range(40))
    away = student(random, facing=False, fluent=True)
    assert judge(away, model=model).verdict == "unqualified"
    assert judge(replace(away, marred=("picture",)), model=model).verdict == "cannot_assess"


def test_a_flawed_picture_does_not_excuse_halting_speech():
    halting = student(np.random.default_rng(2), facing=True, fluent=False, marred=("picture",))
    assert judge(halting, model=class_model()).verdict == "unqualified"


def test_hiding_from_the_camera_does_not_pass_a_student():
    model = class_model()
    for seed in range(10):
        hidden = student(np.random.default_rng(seed), False, True, problems=["no_video"])
        del hidden.signals["facing_camera"], hidden.embeddings["picture"]
        assert judge(hidden, model=model).verdict != "qualified"
        assert message_for("no_video") not in judge(hidden, Criteria(oral=True), model).reasons


@pytest.mark.parametrize(("pace", "verdict"), [(12, "unqualified"), (60, "cannot_assess")])
def test_a_quiet_voice_excuses_a_slow_pace_only_so_far(pace, verdict):
    assert judge(features(words_per_minute=pace, problems=["quiet"])).verdict == verdict


def test_dead_sound_does_not_make_up_the_length():
    padded = losing(features(180), [(100, 180)])
    assert judge(padded, Criteria({"seconds": Band(low=180)})).verdict == "cannot_assess"
    assert judge(padded, Criteria({"seconds": Band(low=90)})).verdict == "qualified"


def test_a_key_term_may_have_been_under_applause_that_is_no_problem():
    talk = features(lost={"sound": spans.merged([(10, 15)])})
    assert judge(talk, Criteria({}, ("pendulum",))).verdict == "cannot_assess"
