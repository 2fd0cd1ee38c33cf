from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Band, Criteria, judge
from grading.commands.report import print_report
from grading.features import HeardWord
from grading.speech.chinese import as_characters
from grading.speech.disfluencies import find_fillers
from tests.synthetic_features import features


def talk(*stretches):
    """Each stretch is a language, its seconds and its pace. The longest is the most spoken."""
    words, now = [], 0.0
    for language, seconds, pace in stretches:
        edges = np.linspace(now, now + seconds, round(pace * seconds / 60) + 1).tolist()
        text = "字" if language == "zh" else "word"
        words += [
            HeardWord(text, *edges[at : at + 2], 0.9, language) for at in range(len(edges) - 1)
        ]
        now += seconds
    main = max(stretches, key=lambda stretch: stretch[1])[0]
    return features(now, language=main, words=tuple(words))


def paces(assessment):
    return assessment.measures.words_per_minute, assessment.measures.characters_per_minute


@pytest.mark.parametrize(
    ("pace", "verdict"), [(60, "unqualified"), (130, "qualified"), (420, "qualified")]
)
def test_mandarin_fails_by_default_only_when_it_halts(pace, verdict):
    assessment = judge(talk(("zh", 60, pace)))
    assert (assessment.verdict, paces(assessment)) == (verdict, (None, pace))
    assert ("fast" in {moment.kind for moment in assessment.moments}) == (pace == 420)
    assert assessment.timeline.characters_per_minute[30] == pytest.approx(pace, rel=0.05)


def test_nobody_is_held_to_the_pace_of_a_language_that_they_did_not_speak():
    criteria = Criteria({"words_per_minute": Band(80), "characters_per_minute": Band(100)})
    for language, measure in (("en", "words_per_minute"), ("zh", "characters_per_minute")):
        checks = judge(talk((language, 60, 150)), criteria).checks
        assert [(check.measure, check.met) for check in checks] == [(measure, True)]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(12, 90), st.integers(12, 90), st.integers(60, 250), st.integers(100, 400))
def test_each_pace_is_taken_over_its_own_language(english, mandarin, words, characters):
    assessment = judge(talk(("en", english, words), ("zh", mandarin, characters)))
    assert paces(assessment) == pytest.approx((words, characters), abs=3)
    assert assessment.language_shares["en"] == pytest.approx(
        english / (english + mandarin), abs=0.01
    )


def test_english_terms_in_a_mandarin_talk_have_no_pace_of_their_own():
    assessment = judge(talk(*[("zh", 5, 240), ("en", 1, 60)] * 20))
    assert (assessment.verdict, paces(assessment)) == ("qualified", (None, 240))


def test_a_waiver_of_the_pace_covers_mandarin():
    assessment = judge(talk(("zh", 60, 60)), Criteria(waived=("words_per_minute",)))
    assert (assessment.verdict, paces(assessment)) == ("qualified", (None, None))
    assert not assessment.moments
    assert not assessment.timeline.characters_per_minute


def test_a_mandarin_word_is_a_filler_only_where_it_stands_apart():
    text = "嗯，那个，那个人的金额，额，很大"  # noqa: RUF001
    words = as_characters([HeardWord(text, 0, 12, 0.9)])
    found = zip(words, find_fillers(words, "zh"), strict=True)
    assert [word.word[0] for word, is_filler in found if is_filler] == list("嗯那个额")
    measures = judge(replace(features(12, language="zh"), words=tuple(words))).measures
    assert (measures.fillers_per_minute, measures.characters_per_minute) == (15, 40)


def test_the_report_gives_the_shares_and_only_the_paces_that_apply(capsys):
    print_report(judge(talk(("zh", 45, 240), ("en", 15, 120))))
    mixed = capsys.readouterr().out
    assert all(
        part in mixed for part in ("75% of the speech", "240 characters", "120 words", "字字")
    )
    print_report(judge(talk(("en", 60, 120))))
    assert "Mandarin" not in capsys.readouterr().out
