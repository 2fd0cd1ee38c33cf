import dataclasses
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Band, Criteria, Features, judge
from grading.features.problems import message_for
from tests.synthetic_features import features


@pytest.mark.parametrize(
    ("pace", "verdict"),
    [(79, "unqualified"), (80, "qualified"), (211, "qualified"), (300, "qualified")],
)
def test_by_default_only_a_slow_pace_fails(pace, verdict):
    assert judge(features(words_per_minute=pace)).verdict == verdict


def test_a_fast_pace_is_advice_unless_the_teacher_has_limited_it():
    fast = features(words_per_minute=250)
    (advice,) = judge(fast).advice
    assert (advice.met, advice.high, judge(features()).advice) == (False, 210, ())
    assert [moment.kind for moment in judge(fast).moments] == ["fast"]
    saved = Criteria.from_dict({"bands": {"words_per_minute": {"low": 80, "high": 210}}})
    assert (judge(fast, saved).verdict, judge(fast, saved).advice) == ("unqualified", ())


def test_sound_alone_is_a_problem_only_for_an_assignment_that_asks_for_a_picture():
    talk = features(problems=["no_video"], signals={})
    assert judge(talk).problems == judge(talk, Criteria(oral=True)).problems == ()
    assert [problem.code for problem in judge(talk, Criteria()).problems] == ["no_video"]


def test_a_default_criterion_that_cannot_be_measured_is_left_out():
    only_fillers = features(text="um")
    assessment = judge(only_fillers, Criteria({**Criteria().bands, "seconds": Band(low=30)}))
    assert (assessment.verdict, assessment.measures.words_per_minute) == ("qualified", None)


def test_silence_before_and_after_the_talk_is_neither_a_pause_nor_slow_speech():
    measures = judge(features(speech=[(10, 50)], words_per_minute=120)).measures
    assert (measures.words_per_minute, measures.long_pauses_per_minute) == (120, 0)
    assert measures.speech_share == 0.67


def test_each_long_pause_is_a_moment_with_its_times():
    assessment = judge(features(speech=[(0, 20), (21.9, 30), (34, 60)]))
    assert [(m.kind, m.start, m.end) for m in assessment.moments] == [("long_pause", 30, 34)]


@pytest.mark.parametrize("code", ["no_audio", "silent", "too_short"])
def test_a_recording_that_cannot_carry_a_judgement_is_not_a_fail(code):
    assessment = judge(features(words_per_minute=20, problems=[code]))
    assert (assessment.verdict, assessment.reasons) == ("cannot_assess", (message_for(code),))


def test_a_cut_off_file_can_qualify_but_cannot_fail():
    assert judge(features(problems=["truncated"])).verdict == "qualified"
    assert judge(features(words_per_minute=20, problems=["truncated"])).verdict == "cannot_assess"


def test_a_criterion_that_could_not_be_measured_gives_no_verdict():
    assessment = judge(features(), Criteria({"facing_camera": Band(low=0.5)}))
    assert assessment.verdict == "cannot_assess"
    assert assessment.measures.facing_camera is None
    assert [problem.code for problem in assessment.problems] == ["unmeasured"]


def test_facing_away_is_advice_unless_it_is_a_criterion():
    away = features(signals={"presenter_visible": np.ones(60), "facing_camera": np.zeros(60)})
    assert judge(away).verdict == "qualified"
    assert [moment.kind for moment in judge(away).moments] == ["turned_away"]
    assert judge(away, Criteria({"facing_camera": Band(low=0.5)})).verdict == "unqualified"


@pytest.mark.parametrize(
    ("term", "said", "met"),
    [
        ("kinetic energy", "the Kinetic energy, then", True),
        ("pendulum", "two pendulums swing", True),
        ("e-mail", "an email came", True),
        ("café", "at the cafe.", True),
        ("Newton", "by Newton's law", True),
        ("energy", "the energies add", True),
        ("kinetic energy", "the kinetic um energy of", True),
        ("three laws", "his 3 laws say", True),
        ("colour", "the color is", True),
        ("World War 2", "in World War II we", True),
        ("win", "the wind blows", False),
        ("art", "a part of it", False),
        ("kinetic energy", "kinetic and energy", False),
    ],
)
def test_a_key_term_counts_however_it_is_spelt_or_inflected(term, said, met):
    (check,) = judge(features(text=said), Criteria({}, (term,))).checks
    assert check.met is met


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(0.2, 9), min_size=2, max_size=30), st.integers(20, 300))
def test_any_talk_gives_plain_json_that_storing_its_features_does_not_change(steps, pace):
    edges = np.cumsum(steps)
    speech = edges[: len(edges) // 2 * 2].reshape(-1, 2).tolist()
    talk = features(float(edges[-1]), speech, pace)
    assessment = judge(talk)
    assert assessment == judge(Features.from_bytes(talk.to_bytes()))
    assert json.dumps(assessment.as_dict(), allow_nan=False)
    assert assessment.reasons
    assert all(0 <= m.start < m.end <= edges[-1] + 0.01 for m in assessment.moments)
    with pytest.raises(dataclasses.FrozenInstanceError):
        assessment.verdict = "qualified"


@pytest.mark.parametrize("ends", [(None, None), (5, 2), (-1, 2), (float("nan"), None)])
def test_a_band_that_makes_no_sense_is_refused(ends):
    with pytest.raises(ValueError, match="band"):
        Band(*ends)
