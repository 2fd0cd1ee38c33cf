"""Cutting texts and transcripts into sentences, and proposing points from a model answer."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.content.claims import MAX_CLAIMS, combined, split_claims
from grading.content.proposals import propose_points
from grading.content.sentences import MAX_WORDS, length_of, split_text, split_words
from tests.grading.content.talks import heard

PIECES = ["cell", "Dr.", "grows.", "and", "so,", "水", "的。", "3.5", "\n", " ", "\n- ", "?", "①"]
texts = st.lists(st.sampled_from(PIECES), max_size=200).map(" ".join) | st.text(max_size=100)
seeded = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee weighed 3.5 g of salt, e.g. from the sea.", "Was that enough salt?"],
        ["Yes. The bulb will light.", "the circuit is closed now"],
        ["植物在白天吸收二氧化碳。", "它们同时放出 O2 和水蒸气！"],  # noqa: RUF001
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert [each.text for each in split_text(" ".join(sentences))] == sentences


def test_a_wrapped_line_goes_on_and_a_new_one_does_not():
    found = split_text("Roots take up\nwater\nLeaves make sugar")
    assert [each.text for each in found] == ["Roots take up water", "Leaves make sugar"]


def test_speech_without_punctuation_is_cut_at_its_pauses():
    words = [word for n in range(4) for word in heard(f"part{n} " * 15, start=7.0 * n)]
    found = split_words(words)
    assert [(each.start, len(each.words)) for each in found] == [(7.0 * n, 15) for n in range(4)]


@seeded
@given(texts)
def test_no_sign_is_lost_and_no_sentence_is_too_long(text):
    found = [each.text for each in split_text(text)]
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < length_of(each) <= MAX_WORDS + 1e-6 for each in found)


@seeded
@given(texts)
def test_each_heard_word_is_in_one_sentence(text):
    words = heard(text)
    found = split_words(words)
    assert tuple(word for each in found for word in each.words) == words
    assert all(first.end <= second.start for first, second in pairwise(found))


def test_a_model_answer_gives_its_claims_without_its_scaffolding():
    answer = """Model answer:
    Why do leaves matter? In this talk I will explain them. First, leaves make sugar from light.
    They also give off oxygen.
    1. Roots take up water; stems carry the water upwards
    2) pH affects how roots take up iron.
    In conclusion, leaves make sugar from light. They also give off oxygen."""
    assert propose_points(answer) == [
        "Leaves make sugar from light. They also give off oxygen.",
        "Roots take up water.",
        "Stems carry the water upwards",
        "pH affects how roots take up iron.",
    ]


def test_a_chinese_list_gives_a_point_for_each_item():
    answer = "顺序表的特点：①存储空间是连续的；②支持随机访问元素。"  # noqa: RUF001
    assert propose_points(answer) == ["存储空间是连续的。", "支持随机访问元素。"]


@seeded
@given(texts)
def test_proposals_are_distinct_and_never_blank(text):
    points = propose_points(text)
    assert len(set(points)) == len(points) <= 30
    assert all(point.strip() for point in points)


def test_a_whole_book_is_refused_as_a_model_answer():
    with pytest.raises(ValueError, match="at most 20,000"):
        propose_points("Leaves make sugar. " * 2000)


def test_a_point_is_cut_into_claims_that_stand_alone():
    claims = ["Ice is frozen water. It floats on a lake.", "Steam is a gas."]
    assert split_claims(" ".join(claims)) == claims


@seeded
@given(texts)
def test_a_points_few_claims_hold_all_of_it(point):
    claims = split_claims(point)
    assert 1 <= len(claims) <= MAX_CLAIMS
    assert "".join("".join(claims).split()) == "".join(point.split())


@seeded
@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=MAX_CLAIMS))
def test_claims_combine_into_probabilities(chances):
    made, denied = [a for a, _ in chances], [(1 - a) * b for a, b in chances]
    covered, contradicted = combined(made, denied)
    assert 0 <= covered <= min(max(made), 1 - contradicted) + 1e-9
    assert contradicted >= denied[0]
