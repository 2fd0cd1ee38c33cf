"""From passages' probabilities to a status, what ticks change, and groups of like passages."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.content.decision import decide
from grading.content.grouping import group_passages
from grading.content.likeness import WIDTH, packed
from grading.content.ticks import learn
from grading.findings import Passage, Tick

POINT = "The water evaporates."
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def read(quote, covered=0.05, contradicted=0.0, **fields):
    return Passage(quote, covered=covered, contradicted=contradicted, **fields)


@st.composite
def passages(draw):
    covered = draw(st.floats(0, 1))
    quote = " ".join(draw(st.lists(st.sampled_from("abcde"), min_size=1, max_size=4)))
    flags = {"unclear": draw(st.booleans()), "on_slide": draw(st.booleans())}
    return read(quote, covered, draw(st.floats(0, 1)) * (1 - covered), **flags)


ticks = st.builds(Tick, passages(), st.sampled_from(["covered", "contradicted", "missing"]))


@pytest.mark.parametrize(
    ("found", "status", "quote"),
    [
        ([read("a"), read("b", 0.9)], "covered", "b"),
        ([read("a b", 0.95), read("b", 0.9)], "covered", "b"),
        ([read("a", 0.1), read("b", 0.05, 0.9)], "contradicted", "b"),
        ([read("a", 0.9), read("b", 0.02, 0.95)], "unsure", "a"),
        ([read("a", 0.5)], "unsure", "a"),
        ([read("a", 0.62)], "unsure", "a"),
        ([read("a", 0.2), read("b", 0.1, 0.55)], "unsure", "b"),
        ([read("a"), read("b", 0.02)], "missing", "a"),
        ([read("a"), read("b", 0.9, unclear=True)], "unsure", "b"),
        ([read("a"), read("b", 0.02, 0.9, unclear=True)], "unsure", "b"),
        ([read("a"), read("b", 0.9, on_slide=True)], "covered", "b"),
        ([read("a", 0.8), read("b", 0.99, on_slide=True)], "covered", "a"),
        ([read("a", 0.02, 0.9), read("b", 0.99, on_slide=True)], "contradicted", "a"),
    ],
)
def test_a_points_passages_give_its_status(found, status, quote):
    finding = decide(POINT, found)
    assert (finding.status, finding.quote) == (status, quote)


@seeded
@given(st.lists(passages(), min_size=1, max_size=5))
def test_nothing_is_decided_on_an_unclear_passage(found):
    finding = decide(POINT, found)
    assert finding.status == "unsure" or not finding.passages[0].unclear


def test_ticks_teach_a_wording_that_the_judge_did_not_know():
    lesson = learn(
        [Tick(read(f"it dries up in the {n}", 0.3), "covered") for n in ("sun", "dish", "air")]
        + [Tick(read(f"we used a {n} filter", 0.3), "missing") for n in ("paper", "fine", "big")]
    )
    like, unlike = (
        decide(POINT, [read(q, 0.3)]) for q in ("it dries up in the pan", "we used a filter")
    )
    assert like.status == unlike.status == "unsure"
    assert (lesson.applied_to(like).status, lesson.applied_to(unlike).status) == (
        "covered",
        "missing",
    )


def test_a_ticks_words_are_enough_and_it_can_teach_a_denial():
    lesson = learn([Tick(Passage(f"the water {n} freezes"), "contradicted") for n in "abcd"])
    finding = decide(POINT, [read("the water freezes", 0.4, 0.2)])
    assert lesson.applied_to(finding).status == "contradicted"


def test_ticks_reach_other_words_with_the_same_meaning():
    same, other = map(packed, np.eye(2, WIDTH))
    lesson = learn([Tick(read("it dries", 0.3, vector=same), "covered")])
    near, far = (decide(POINT, [read("水干了", 0.3, vector=each)]) for each in (same, other))
    assert lesson.applied_to(near).probability > lesson.applied_to(far).probability + 0.1


@seeded
@given(
    st.lists(ticks, max_size=12),
    st.lists(passages(), min_size=1, max_size=4, unique_by=lambda p: p.quote),
)
def test_a_lesson_leaves_the_judges_own_figures_for_the_next(given_ticks, found):
    finding, lesson = decide(POINT, found), learn(given_ticks)
    taught = lesson.applied_to(finding)
    assert set(taught.passages) == set(found)
    assert 0 <= taught.probability <= 1
    assert lesson.applied_to(taught).probability == taught.probability
    assert given_ticks or taught is finding


@seeded
@given(passages().filter(lambda passage: not passage.unclear))
def test_one_tick_on_a_passage_moves_that_passage_its_way(ticked):
    finding = decide(POINT, [ticked])
    up, down = (learn([Tick(ticked, s)]).applied_to(finding) for s in ("covered", "missing"))
    assert down.probability < up.probability


def test_a_tick_on_a_poor_transcript_teaches_nothing():
    lesson = learn([Tick(read("the waiter he vapour rates", unclear=True), "covered")])
    finding = decide(POINT, [read("we used a filter")])
    assert lesson.applied_to(finding) is finding


def test_a_few_corrections_do_not_turn_the_judges_word_round():
    said = ("it dries up", "puddles vanish", "steam goes off")
    lesson = learn([Tick(read(each, 0.02), "covered") for each in said])
    stray, made = (decide(POINT, [read(*each)]) for each in [("a filter", 0.02), ("gas", 0.95)])
    assert lesson.applied_to(stray).probability < 0.5
    assert lesson.applied_to(made).status == "covered"


def test_like_passages_are_grouped_and_a_denial_is_kept_apart():
    dries, filters = map(packed, np.eye(2, WIDTH))
    claim = read("it dries", 0.9, vector=dries)
    denial = replace(claim, quote="it never dries", covered=0.02, contradicted=0.9)
    found = [read("a filter", vector=filters), claim, denial, replace(claim, quote="水干了")]
    assert group_passages(found) == [[1, 3], [0], [2]]


@seeded
@given(st.lists(passages(), max_size=10))
def test_each_passage_is_in_one_group(found):
    assert sorted(index for group in group_passages(found) for index in group) == list(
        range(len(found))
    )
