"""A synthetic Mandarin talk under criteria that were made with English in mind."""

from cies_app.services.students.evidence import evidence_in, left_out
from cies_app.services.students.pointers import pointers_from
from grading import Band, Criteria, judge
from tests.synthetic_features import features


def mandarin(pace):
    return features(words_per_minute=pace, text="字", language="zh")


def test_oral_english_scores_are_not_asked_of_a_talk_in_mandarin():
    criteria = Criteria({"fluency": Band(low=6), "seconds": Band(low=30)}, language="en,zh")
    assessment = judge(mandarin(200), criteria)
    assert (assessment.verdict, assessment.problems) == ("qualified", ())
    assert [check.measure for check in assessment.checks] == ["seconds"]
    assert judge(features(), criteria).verdict == "cannot_assess"


def test_switching_words_a_minute_off_leaves_the_advice_on_the_pace_in_characters():
    criteria = Criteria({"characters_per_minute": Band(low=100)}, off=("words_per_minute",))
    shown = evidence_in(assessment := judge(mandarin(420), criteria), left_out(criteria))
    assert [moment.kind for moment in shown.moments] == ["fast"]
    assert pointers_from(assessment, criteria).next_steps[0].measure == "characters_per_minute"
    assert evidence_in(assessment, {"characters_per_minute"}).moments == ()
