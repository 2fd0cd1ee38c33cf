import pytest

from grading import Band, Criteria, judge
from grading.units import clock
from tests.synthetic_features import features


@pytest.mark.parametrize(("seconds", "shown"), [(0, "0:00"), (59.9, "0:59"), (3725, "1:02:05")])
def test_a_time_reads_as_on_a_player(seconds, shown):
    assert clock(seconds) == shown


def test_a_length_is_judged_as_its_reason_gives_it():
    assessment = judge(features(59.6), Criteria({"seconds": Band(low=60)}))
    assert assessment.verdict == "qualified"
    assert assessment.reasons[0] == "The recording lasts 1:00 (asked: at least 1:00)."
