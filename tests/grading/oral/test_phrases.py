import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import spans
from grading.assessment import OralScores
from grading.features.phrases import (
    LONGEST_PAUSE_SECONDS,
    LONGEST_PHRASE_SECONDS,
    PhraseScore,
    overall,
    split_phrases,
)

quick = settings(max_examples=60, derandomize=True, deadline=None)
speeches = st.lists(st.tuples(st.floats(0.1, 8), st.floats(0.15, 30)), min_size=1, max_size=12).map(
    lambda steps: np.cumsum(steps).reshape(-1, 2)
)


def scored(speech, score=8.0):
    return [PhraseScore(p[0, 0], p[-1, 1], *[score] * 4) for p in split_phrases(speech)]


def talk(pause):
    return np.array([(n * (8 + pause), n * (8 + pause) + 8) for n in range(6)])


@quick
@given(speeches)
def test_phrases_hold_all_the_speech_in_order_and_none_is_too_long(speech):
    phrases = split_phrases(speech)
    joined = np.concatenate(phrases)
    assert np.allclose(spans.merged(joined), speech)
    assert (np.diff(joined.ravel()) >= 0).all()
    for phrase in phrases:
        assert phrase[-1, 1] - phrase[0, 0] <= LONGEST_PHRASE_SECONDS
        assert (spans.lengths(spans.gaps(phrase)) <= LONGEST_PAUSE_SECONDS).all()


def test_a_halting_sentence_stays_whole_and_long_speech_is_cut_at_its_longest_pause():
    assert len(split_phrases(np.array([[0, 1], [3, 4], [5, 7.0]]))) == 1
    first, second = split_phrases(np.array([[0, 3], [3.2, 6], [6.9, 9], [9.3, 13]]))
    assert (first[-1, 1], second[0, 0]) == (6, 6.9)


@quick
@given(speeches, st.floats(0, 10))
def test_pauses_only_ever_lower_fluency_and_rhythm(speech, score):
    scores = overall(scored(speech, score), speech)
    assert scores.pronunciation == scores.expressiveness == pytest.approx(score, abs=0.006)
    assert 0 <= scores.fluency <= scores.rhythm <= scores.pronunciation + 0.011


def test_a_breath_is_free_and_a_long_stop_costs_no_more_than_a_short_one():
    breath, halt, stop, long_stop = (
        overall(scored(talk(pause)), talk(pause)).fluency for pause in (0.8, 2.5, 5, 60)
    )
    assert 8 == breath > halt > stop == long_stop


def test_phrases_count_by_their_speaking_time():
    speech = np.array([[0, 9], [9.5, 10.5]])
    phrases = [PhraseScore(0, 9, 9, 9, 9, 9), PhraseScore(9.5, 10.5, 4, 4, 4, 4)]
    assert overall(phrases, speech).fluency == 8.5


def test_nothing_said_is_not_measured():
    assert overall([], np.zeros((0, 2))) == OralScores()
