"""A fault of the recording never makes a fail. The features are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Band, Criteria, Features, judge, spans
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
    st.integers(80, 280),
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
    dark = judge(with_fault(away, "dark", "picture", [(0, 4)]), model=model)
    assert (dark.verdict, dark.reasons) == ("cannot_assess", (message_for("dark"),))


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


def test_applause_is_a_problem_only_where_a_key_term_may_have_been_under_it():
    talk = features(lost={"sound": spans.merged([(10, 15)])})
    assert (judge(talk).verdict, judge(talk).problems) == ("qualified", ())
    assessment = judge(talk, Criteria({}, ("pendulum",)))
    assert assessment.verdict == "cannot_assess"
    assert assessment.problems == (Problem("unclear", 10, 15, message_for("unclear")),)


def test_a_missing_presenter_is_a_problem_where_a_criterion_or_a_model_needs_one():
    slides = student(np.random.default_rng(2), False, True, problems=["no_presenter"])
    del slides.signals["facing_camera"], slides.embeddings["picture"]
    assert judge(slides, Criteria()).problems == ()
    for assessment in (
        judge(slides, Criteria({"facing_camera": Band(low=0.5)})),
        judge(slides, Criteria(), class_model()),
    ):
        assert assessment.verdict == "cannot_assess"
        assert [problem.code for problem in assessment.problems] == ["no_presenter"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.integers(20, 300),
    st.lists(st.sampled_from(["no_video", "no_presenter", "quiet", "dark"]), unique=True),
    st.sampled_from([0, 3, 20, 45]),
    st.sets(st.sampled_from(["words_per_minute", "facing_camera", "fluency"])),
    st.sampled_from([(), ("pendulum",)]),
    st.sampled_from([(), ("sound",), ("picture",)]),
    st.booleans(),
)
def test_no_verdict_is_withheld_without_a_listed_problem(
    pace, codes, lost, measures, terms, waived, by_model
):
    fields = {"words_per_minute": pace, "problems": codes}
    fields["lost"] = {"sound": spans.lasting(spans.whole(lost), 1)}
    talk = student(np.random.default_rng(pace), pace % 2, True, 60, **fields)
    bands = {name: Band(low=80 if name == "words_per_minute" else 0.5) for name in measures}
    criteria = Criteria(bands, terms, waived=waived)
    assessment = judge(talk, criteria, class_model() if by_model else None)
    assert assessment.reasons
    assert assessment.problems or assessment.verdict != "cannot_assess"
