import math
import random
import re
from dataclasses import replace

import numpy as np
import pytest

from cies_app.services.students.pointers import Pointers, pointers_from
from grading import judge
from grading.assessment import Problem
from grading.criteria import MEASURES, WAIVABLE, Band, Criteria
from grading.registry import PICTURE_MEASURES
from tests.cies_app.services.students.talks import TEXT, talk
from tests.synthetic_features import features


def pointers(heard, criteria=None, grade=None):
    criteria = criteria or Criteria()
    return pointers_from(judge(heard, criteria), criteria, grade)


def starts(chosen):
    return {each.measure: round(each.start) for each in chosen}


def test_each_pointer_leads_to_where_it_happens():
    found = pointers(talk())
    assert starts(found.next_steps) == {"long_pauses_per_minute": 20, "facing_camera": 40}
    assert starts(found.strengths)["long_pauses_per_minute"] == 0
    assert starts(found.strengths)["facing_camera"] == 0
    assert len(found.strengths) == 3


def test_what_the_teacher_asked_for_comes_first():
    bands = {"seconds": Band(high=45), "facing_camera": Band(low=0.95)}
    found = pointers(talk(), Criteria(bands, key_terms=("pendulum", "gravity")))
    assert starts(found.next_steps) == {"seconds": 45, "key_term": 50, "facing_camera": 40}
    assert "gravity" in found.next_steps[1].message
    assert not {"facing_camera", "key_term"} & set(starts(found.strengths))


def test_a_teacher_who_passes_a_slow_talk_is_not_contradicted():
    assert "words_per_minute" in starts(pointers(talk(60), grade="unqualified").next_steps)
    found = pointers(talk(60), grade="qualified")
    assert "words_per_minute" not in starts(found.next_steps + found.strengths)


def test_a_teacher_who_fails_a_talk_that_met_the_criteria_is_not_contradicted():
    assert set(starts(pointers(talk(), grade="unqualified").strengths)) == {"facing_camera"}


def test_oral_work_gets_no_word_on_the_picture():
    found = pointers(talk(), Criteria(oral=True))
    assert "facing_camera" not in starts(found.strengths + found.next_steps)


def test_an_unusable_recording_gets_none():
    assert pointers(talk(problems=("truncated",))) == Pointers()


def any_talk(lot):
    seconds = lot.randint(12, 120)
    edges = sorted(lot.sample(range(1, seconds), 2 * lot.randint(0, 3)))
    speech = list(zip([0, *edges][::2], [*edges, seconds][::2], strict=True))

    def lane(*values):
        return np.repeat(lot.choices(values, k=seconds), 6)[:seconds].astype(np.float32)

    signals = {name: lane(0, 1, 1) for name in ("facing_camera", "presenter_visible")}
    signals |= {name: lane(0, 0, 1) for name in ("gesturing", "eyes_on_script")}
    signals |= {name: lane(4, 6, 9, np.nan) for name in ("rhythm", "expressiveness")}
    text = lot.choice([TEXT, f"um {TEXT} the the"])
    heard = features(seconds, speech, lot.randint(50, 240), text, signals=signals)
    start = lot.randrange(seconds - 3)
    fault = Problem(lot.choice(["dark", "noisy"]), start, start + 3, "A fault.")
    return replace(heard, problems=(fault,) * lot.randint(0, 1))


@pytest.mark.parametrize("seed", range(50))
def test_pointers_keep_their_rules_on_any_talk(seed):
    lot = random.Random(seed)
    heard, grade = any_talk(lot), lot.choice([None, "qualified", "unqualified"])
    asked = Criteria(key_terms=("pendulum",), text=lot.choice(["", TEXT * 3]))
    off = tuple(name for name in lot.sample(MEASURES, 2) if name not in asked.bands)
    # Switched off only after the analysis, which therefore still holds them.
    since = replace(asked, off=off, waived=tuple(lot.sample(WAIVABLE, lot.randint(0, 2))))
    result = judge(heard, asked)
    found = pointers_from(result, since, grade)
    missed = {check.measure for check in result.checks if not check.met}
    assert not missed & set(starts(found.strengths))
    for chosen in (found.strengths, found.next_steps):
        assert len(starts(chosen)) == len(chosen) <= 3
        for each in chosen:
            assert 0 <= each.start <= each.end <= heard.media.seconds + 1
            assert not since.hides(each.measure)
            assert not re.search(r"qualif|\bfail|\bpass|confiden|nervous|attenti|%", each.message)
            for fault in heard.problems:
                same_channel = (fault.code == "dark") == (each.measure in PICTURE_MEASURES)
                overlap = fault.start < each.end and each.start < fault.end
                assert not (same_channel and overlap) or each.measure == "key_term"


def seconds_of(stretches):
    return {at for each in stretches for at in range(int(each.start), math.ceil(each.end))}


@pytest.mark.parametrize("seed", range(100))
def test_no_stretch_outlasts_the_clip_and_no_second_is_both_praised_and_faulted(seed):
    lot = random.Random(seed)
    heard = any_talk(lot)
    # A real recording ends within its last row.
    seconds = heard.media.seconds - lot.random()
    heard = replace(heard, media=replace(heard.media, seconds=seconds))
    criteria = Criteria(key_terms=lot.choice([(), ("pendulum",), ("gravity",)]))
    result = judge(heard, criteria)
    found = pointers_from(result, criteria, lot.choice([None, "qualified", "unqualified"]))
    for each in (*found.strengths, *found.next_steps, *result.moments):
        assert 0 <= each.start <= each.end <= round(seconds, 2) + 0.005
        for said in re.findall(r"(\d+) seconds", each.message):
            assert int(said) <= min(seconds, each.end - each.start + 0.51)
    faults = [*found.next_steps, *(each for each in result.moments if each.kind != "gesturing")]
    assert not seconds_of(found.strengths) & seconds_of(faults)


def test_a_clip_of_fifteen_seconds_faces_the_camera_for_no_more():
    signals = dict.fromkeys(("facing_camera", "presenter_visible"), np.ones(16, np.float32))
    heard = features(16, [(0, 15)], 130, TEXT, signals=signals)
    found = pointers(replace(heard, media=replace(heard.media, seconds=15.7)))
    (facing,) = (each for each in found.strengths if each.measure == "facing_camera")
    assert "for 15 seconds" in facing.message


def test_work_that_the_teacher_judges_alone_still_gets_advice():
    waived = Criteria(waived=("sound",))
    assert [problem.code for problem in judge(talk(), waived).problems] == ["unmeasured"]
    assert starts(pointers(talk(), waived).next_steps) == {"facing_camera": 40}
