from dataclasses import replace

import numpy as np
import pytest

from grading import Band, Criteria, Features, judge
from grading.features.phrases import PhraseScore
from tests.synthetic_features import features

SPEECH = [(0, 20), (30, 60)]
PHRASES = (PhraseScore(0, 20, 8, 7, 6, 5), PhraseScore(30, 60, 8, 7, 6, 5))


def test_an_oral_score_can_be_a_criterion_and_survives_storage():
    talk = Features.from_bytes(features(speech=SPEECH, phrases=PHRASES).to_bytes())
    assert judge(talk, Criteria({"pronunciation": Band(low=6)})).verdict == "qualified"
    reason, _ = judge(talk, Criteria({"pronunciation": Band(low=7)})).reasons
    assert reason.startswith("Pronunciation is 6 of 10 (asked: at least 7).")


def test_lost_sound_costs_no_fluency_and_is_not_marked_as_a_pause():
    paused = features(speech=SPEECH, phrases=PHRASES)
    lost = replace(paused, lost={"sound": np.array([[20.0, 30.0]])})
    assert judge(paused).oral.fluency < judge(lost).oral.fluency == 8
    assert [word.disfluency for word in judge(paused).transcript].count("pause") == 1
    assert "pause" not in [word.disfluency for word in judge(lost).transcript]


def test_fillers_have_their_own_rate_and_do_not_raise_the_pace():
    measures = judge(features(words_per_minute=120, text="so we um go")).measures
    assert (measures.words_per_minute, measures.fillers_per_minute) == (90, 30)


def test_oral_work_is_not_told_about_its_picture_unless_a_criterion_needs_one():
    talk = features(problems=["no_video"])
    assert judge(talk, Criteria(oral=True)).problems == ()
    assert judge(talk, Criteria({"facing_camera": Band(low=0.5)}, oral=True)).problems


def test_the_language_asked_for_can_be_set_after_the_analysis():
    german = features(language="de", problems=["wrong_language"])
    assert judge(german).verdict == "cannot_assess"
    assert judge(german, Criteria(language="de")).verdict == "qualified"
    assert judge(features(), Criteria(language="de")).verdict == "cannot_assess"


def test_a_reading_is_held_against_its_text():
    talk = features(12, words_per_minute=20, text="the cat sat down")
    criteria = Criteria({"text_read": Band(low=0.9)}, text="The black cat sat down.")
    assessment = judge(talk, criteria)
    assert (assessment.measures.text_read, assessment.verdict) == (0.8, "unqualified")
    assert [word.written for word in assessment.reading if word.status == "skipped"] == ["black"]
    assert Criteria.from_dict(criteria.as_dict()) == criteria
    with pytest.raises(ValueError, match="needs a text"):
        Criteria({"text_read": Band(low=0.9)})


def test_dead_sound_before_the_speech_leaves_its_scores():
    late = features(40, [(30, 40)], phrases=(PhraseScore(30, 40, 8, 7, 6, 5),))
    assert judge(replace(late, lost={"sound": np.array([[0.0, 30.0]])})).oral == judge(late).oral


def test_speech_without_a_pitch_has_no_expressiveness():
    oral = judge(features(phrases=(PhraseScore(0, 60, 8, 7, 6, np.nan),))).oral
    assert (oral.fluency, oral.expressiveness) == (8, None)


def test_a_language_without_spaces_has_no_pace_and_is_judged_on_the_rest():
    assessment = judge(features(words_per_minute=260, language="zh"), Criteria(language="zh-CN"))
    assert (assessment.verdict, assessment.measures.words_per_minute) == ("qualified", None)
