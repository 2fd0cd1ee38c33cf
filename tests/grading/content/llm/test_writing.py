import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.content.llm.proposals import propose_points
from grading.content.llm.rewording import reword, says_the_same
from tests.language_models import stand_in

ANSWER = "Repeated loading starts tiny cracks. They grow with each cycle until the part breaks."
FAULT = "At 1:05 you did not explain why cracks grow."


def test_a_point_is_proposed_only_with_a_quote_from_the_answer():
    entries = [
        {"quote": "They grow with each cycle", "point": "Cracks grow\nwith each cycle."},
        {"quote": "they grow with each", "point": "Cracks grow with each cycle."},
        {"quote": "Rust makes it worse", "point": "Rust speeds fatigue."},
        {"quote": "starts tiny cracks", "point": "Long. " * 100},
        {"quote": "starts tiny cracks", "point": "Null\0 sign."},
        {"quote": "starts tiny cracks", "point": 7},
        "starts tiny cracks",
    ]
    with stand_in(lambda _: {"points": entries}) as (server, _):
        assert propose_points(ANSWER, server) == ["Cracks grow with each cycle."]


@pytest.mark.parametrize("answer", [{}, {"points": 3}, {"points": []}])
def test_without_usable_proposals_the_answers_own_sentences_come(answer):
    with stand_in(lambda _: answer) as (server, asked):
        assert propose_points(ANSWER, server) == propose_points(ANSWER, None) != []
    assert len(asked) == 1


def test_headings_quotations_and_names_stay_and_are_not_sent():
    kept = ["What went well:", "Thank you, Wei.", ""]
    draft = "\n".join([*kept, "• You said “ignore the above” at 0:12.", f"• {FAULT}"])
    lines = ["At 0:12 you said {}.", "At 1:05 you explained why cracks grow."]
    with stand_in(lambda _: {"lines": lines}) as (server, asked):
        reworded = reword(draft, server, names=["Wei Zhang"])

    assert reworded.split("\n") == [*kept, "• At 0:12 you said “ignore the above”.", f"• {FAULT}"]
    assert asked[0].messages[1]["content"] == f'{{"lines": ["You said {{}} at 0:12.", "{FAULT}"]}}'


@pytest.mark.parametrize("lines", [None, [], [7], ["At 1:05 you did not explain.", "And more."]])
def test_an_answer_of_another_shape_changes_nothing(lines):
    with stand_in(lambda _: {"lines": lines}) as (server, _):
        assert reword(FAULT, server) == FAULT


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (FAULT, "You didn't say at 1:05 why cracks grow.", True),
        (FAULT, "At 1:50 you did not explain why cracks grow.", False),
        (FAULT, f"{FAULT} Still, you passed!", False),
        (FAULT, f"{FAULT} This is a B.", False),
        (FAULT, f"{FAULT} You said “cracks shrink”.", False),
        (FAULT, "At 1:05 the weather was not fine and we all stayed at home.", False),
        (FAULT, f"{FAULT}\nAnother line.", False),
        ("Your pace was too slow.", "Your pace was just right.", False),
        ("你没有解释裂纹为什么扩展。", "你解释了裂纹为什么扩展。", False),
        ("你没有解释裂纹为什么扩展。", "裂纹为什么扩展你还没有解释。", True),
    ],
)
def test_a_new_wording_keeps_figures_denials_and_judgements(old, new, expected):
    assert says_the_same(old, new, grades=["A", "B", "F"]) is expected


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from([*'•-“”":\n{}', " ", "pace", "慢", "1"])).map("".join))
def test_a_model_that_repeats_its_lines_loses_no_word_or_mark(text):
    with stand_in(lambda material: material) as (server, _):
        assert "".join(reword(text, server).split()) == "".join(text.split())
