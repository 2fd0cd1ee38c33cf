"""Key moments and silences, from synthetic evidence."""

import json
from dataclasses import replace
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from cies_app.services.marking.key_moments import key_moments
from cies_app.views.player.timeline import timeline_of
from grading.assessment import Influence, Moment, Word
from tests.cies_app.classroom import RESULT
from tests.cies_app.views.desk.marking import lanes

SHARES = st.lists(st.sampled_from([None, 0.0, 0.0, 0.3, 1.0]), max_size=120)


def evidence(seconds, **changes):
    return replace(RESULT, media=replace(RESULT.media, seconds=seconds), **changes)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(0.5, 900), st.lists(st.floats(0, 1), max_size=12), SHARES)
def test_key_moments_lie_in_order_within_the_recording_and_a_minute(seconds, places, speech):
    moments = tuple(Moment("long_pause", at * seconds, seconds, "") for at in places)
    chosen = key_moments(evidence(seconds, moments=moments, timeline=lanes(speech=speech)))
    assert chosen[0].start >= 0
    assert chosen[-1].end <= seconds + 1e-9
    assert all(one.end <= other.start + 1e-9 for one, other in pairwise(chosen))
    total = round(sum(each.end - each.start for each in chosen), 6)
    assert total == 60 if seconds > 150 else min(round(seconds, 6), 30) <= total <= 60


def test_key_moments_hold_the_weak_spots_the_ends_and_the_usual_pace():
    pace = [250.0] * 30 + [130.0] * 270
    chosen = key_moments(
        evidence(
            300,
            transcript=(Word("So", 5, 6), Word("thanks.", 288, 289)),
            moments=(Moment("long_pause", 200, 206, ""), Moment("gesturing", 250, 280, "")),
            influences=(Influence("sound", 100, 110, -1), Influence("picture", 150, 160, 2)),
            timeline=lanes(speech=[1.0] * 300, words_per_minute=pace, segments=()),
        )
    )
    named = {each.why: each.start for each in chosen if each.why != "typical"}
    assert named == {"opening": 4, "low_score": 100, "long_pause": 198, "close": 280}
    first, second = (each.start for each in chosen if each.why == "typical")
    assert 30 <= first < 150 <= second


@settings(derandomize=True, deadline=None, max_examples=60)
@given(SHARES)
def test_only_what_was_measured_as_silent_is_skipped(speech):
    timeline = timeline_of(evidence(120, timeline=lanes(speech=speech)))
    skipped = {at for start, end in json.loads(timeline.silences) for at in range(start, end)}
    pairs = [at for at in range(len(speech)) if speech[at : at + 2] == [0, 0] and any(speech)]
    assert skipped == {at + step for at in pairs for step in (0, 1)}
