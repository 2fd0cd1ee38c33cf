import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.features import HeardWord
from grading.speech.reading import compare

VOCABULARY = ["the", "cat", "two", "too", "21", "twenty", "one", "it's", "it", "is", "well-known"]


def heard(text):
    return [HeardWord(word, at, at + 0.5, 1.0) for at, word in enumerate(text.split())]


def faults(text, speech):
    return [
        (w.status, w.written, w.heard) for w in compare(text, heard(speech)) if w.status != "kept"
    ]


@pytest.mark.parametrize(
    ("text", "speech"),
    [
        ("“Hello,” she said — twice.", "hello She said, twice"),
        ("I do not know, it is late", "I don't know, it's late"),
        ("She’s left and we can’t go", "She has left and we cannot go"),  # noqa: RUF001
        ("a well-known ice cream shop", "a well known ice-cream shop"),
        ("In 1984 he was twenty-one", "In nineteen eighty-four he was 21"),
        ("ZERO THREE FIVE ONE", "0351"),
        (
            "It costs five million dollars, or 2.5% more",
            "It costs $5 million or two point five percent more",
        ),
        ("the 3rd of 1,234", "the third of one thousand two hundred and thirty four"),
        ("Their two knights rode by the sea", "There too nights road buy the see"),
        ("Dr. Lee & I analyse the colour (red)", "Doctor Lee and I analyze the color red"),
        ("we start—then stop", "we, um, start, uh, then stop"),
        ("Größe und Übung", "größe und übung"),
    ],
)
def test_another_way_of_writing_the_same_speech_is_kept(text, speech):
    assert faults(text, speech) == []


@pytest.mark.parametrize(
    ("written", "said"),
    [("ship", "sheep"), ("think", "sink"), ("cats", "cat"), ("2.5", "25"), ("15", "fifty")],
)
def test_a_word_that_sounds_different_is_changed(written, said):
    assert faults(f"say {written} now", f"say {said} now") == [("changed", written, said)]


def test_each_fault_is_named_and_placed_in_time():
    read = compare("The quick brown fox jumps over dogs", heard("the brawn fox fox jumps over"))
    assert [(word.status, word.written) for word in read if word.status != "kept"] == [
        ("skipped", "quick"),
        ("changed", "brown"),
        ("added", None),
        ("skipped", "dogs"),
    ]
    assert [(word.start, word.end) for word in read[:3]] == [(0, 0.5), (0.5, 0.5), (1, 1.5)]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(*[st.lists(st.sampled_from(VOCABULARY), max_size=12)] * 2)
def test_every_word_is_accounted_for_in_order(written, said):
    words = heard(" ".join(said))
    read = compare(" ".join(written), words)
    assert [word.written for word in read if word.status != "added"] == written
    assert [word.start for word in read] == sorted(word.start for word in read)
    assert all(any(r.heard and r.start <= w.start < r.end for r in read) for w in words)


def test_a_long_text_with_a_paragraph_left_out():
    rng = random.Random(0)
    written = ["".join(rng.choices("bdklmnst", k=7)) for _ in range(10_000)]
    read = compare(" ".join(written), heard(" ".join(written[:4000] + written[4300:])))
    assert Counter(word.status for word in read) == {"kept": 9700, "skipped": 300}
