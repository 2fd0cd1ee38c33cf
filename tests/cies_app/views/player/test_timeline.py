import re
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.views.player.timeline import MAX_BARS, timeline_of
from cies_app.views.player.transcript import lines_of
from grading.assessment import Word
from tests.cies_app.classroom import RESULT


def bars(speech):
    media = replace(RESULT.media, seconds=len(speech))
    result = replace(RESULT, media=media, timeline=replace(RESULT.timeline, speech=speech))
    (lane,) = (lane for lane in timeline_of(result).lanes if lane.name == "speech")
    outlines = re.findall(r"M([\d.]+) 1V([\d.]+)H([\d.]+)V1z", lane.paths["evidence"])
    return [(float(start), float(end), round(1 - float(top), 2)) for start, top, end in outlines]


def test_a_measured_zero_is_drawn_and_an_unmeasured_second_is_not():
    assert bars([1.0, 0.0, None, 0.5]) == [(0, 1, 1), (1, 2, 0.04), (3, 4, 0.5)]


def test_an_hour_is_drawn_whole_in_few_bars():
    drawn = bars([0.5] * 3600)
    assert (len(drawn), drawn[0][0], drawn[-1][1]) == (MAX_BARS, 0, 3600)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["a", "end."]), st.floats(0, 99)), max_size=80))
def test_the_lines_of_a_transcript_hold_every_word_in_order(spoken):
    words = [Word(word, time, time) for word, time in spoken]
    assert [word for line in lines_of(words) for word in line] == words
