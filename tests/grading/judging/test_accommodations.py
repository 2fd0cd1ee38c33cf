"""Advice, measures that are off, waivers and doubt, by criteria. The features are synthetic."""

from dataclasses import replace

import numpy as np
import pytest

from grading import Band, Criteria, judge, spans
from tests.synthetic_features import features

HALTING = [(start, start + 2) for start in range(0, 60, 6)]
SEEN = {"presenter_visible": Band(low=0.8)}


def test_advice_gives_sentences_and_moments_but_no_verdict():
    assessment = judge(features(), Criteria(advice={"words_per_minute": Band(high=100)}))
    (advice,) = assessment.advice
    assert (assessment.verdict, advice.met) == ("qualified", False)
    assert "(advised: at most 100)" in advice.message
    assert [moment.kind for moment in assessment.moments] == ["fast"]
    assert assessment.checks == judge(features()).checks


def test_a_measure_that_is_off_is_neither_shown_nor_advised_on():
    talk, off = features(speech=HALTING, words_per_minute=300), "long_pauses_per_minute"
    advice = {off: Band(high=1)}
    shown = judge(talk, Criteria(SEEN, advice=advice))
    hidden = judge(talk, Criteria(SEEN, advice=advice, off=(off, "words_per_minute")))
    assert all([shown.moments, shown.advice, shown.timeline.words_per_minute])
    assert not any([hidden.moments, hidden.advice, hidden.timeline.words_per_minute])
    assert "pause" in {word.disfluency for word in shown.transcript}
    assert "pause" not in {word.disfluency for word in hidden.transcript}
    assert (hidden.measures.long_pauses_per_minute, hidden.verdict) == (None, "qualified")


def test_a_waived_measure_decides_nothing_and_the_others_still_do():
    waived = Criteria(waived=("words_per_minute",))
    assert judge(features(words_per_minute=40)).verdict == "unqualified"
    assessment = judge(features(words_per_minute=40), waived)
    assert (assessment.verdict, assessment.moments) == ("qualified", ())
    assert judge(features(speech=HALTING), waived).verdict == "unqualified"


def test_a_waiver_of_the_pace_covers_mandarin():
    slow = features(words_per_minute=40, text="我", language="zh")
    assert judge(slow).verdict == "unqualified"
    assert judge(slow, Criteria(waived=("words_per_minute",))).verdict == "qualified"


@pytest.mark.parametrize("code", ["no_audio", "silent", "wrong_language", "noisy"])
def test_the_faults_of_a_waived_channel_bar_nothing(code):
    talk = features(problems=[code], lost={"sound": spans.whole(60)})
    criteria = Criteria({**Criteria().bands, **SEEN}, ("pendulum",))
    assert judge(talk, criteria).verdict == "cannot_assess"
    assessment = judge(talk, replace(criteria, waived=("sound",)))
    assert (assessment.verdict, assessment.problems, assessment.usable) == ("qualified", (), True)


def test_a_waived_picture_need_not_be_there():
    talk = features(problems=["no_video"], signals={})
    assessment = judge(talk, Criteria({**Criteria().bands, **SEEN}, waived=("picture",)))
    assert (assessment.verdict, assessment.problems) == ("qualified", ())


def test_with_nothing_left_the_teacher_judges_alone():
    assessment = judge(features(), Criteria(waived=("sound",)))
    assert (assessment.verdict, assessment.usable) == ("cannot_assess", True)
    assert "accommodation" in assessment.reasons[0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"waived": ("voice",)}, "voice is not one of picture, sound"),
        ({"off": ("picture",)}, "picture is not one of"),
        ({"off": ("speech_share",)}, "speech_share is off"),
        ({"advice": {"charm": Band(1)}}, "charm is not one of"),
        ({"advice": {"fluency": Band(11)}}, "at most 10"),
        ({"advice": {"text_read": Band(0.5)}}, "needs a text"),
    ],
)
def test_criteria_that_make_no_sense_are_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Criteria(**fields)


@pytest.mark.parametrize(
    ("pace", "doubtful"), [(40, False), (75, True), (85, True), (130, False), (205, False)]
)
def test_a_near_call_by_criteria_is_doubtful(pace, doubtful):
    assessment = judge(features(words_per_minute=pace))
    assert assessment.look_closely == (("doubtful",) if doubtful else ())


def test_one_clear_miss_leaves_no_doubt_about_a_fail():
    criteria = Criteria({"words_per_minute": Band(80), "seconds": Band(low=180)})
    assert judge(features(words_per_minute=78), criteria).doubt == 0


def test_slide_changes_are_on_the_timeline():
    changes = np.isin(np.arange(60), [12, 40]).astype(np.float32)
    assert judge(features(signals={"slide_change": changes})).timeline.slide_changes == (12, 40)
    assert judge(features()).timeline.slide_changes == ()
