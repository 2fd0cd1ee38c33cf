import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import spans
from grading.features import HeardWord
from grading.speech.disfluencies import long_pauses, mark


def marked(text, language="en"):
    """Each word takes a second, and so does each underscore, in silence."""
    words = [HeardWord(w, at, at + 1, 1.0) for at, w in enumerate(text.split()) if w != "_"]
    speech = spans.merged((word.start, word.end) for word in words)
    marks = mark(words, speech, language)
    return " ".join(f"{w.word}/{m}" if m else w.word for w, m in zip(words, marks, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Umm, it is, uh... late", "Umm,/filler it is, uh.../filler late"),
        ("I, I think so", "I, I/repeat think so"),
        ("we can, um, we can go", "we can, um,/filler we/repeat can/repeat go"),
        ("the ex- experiment", "the ex-/restart experiment"),
        ("so we went... we drove home", "so we/restart went.../restart we drove home"),
        ("wait _ _ _ here", "wait here/pause"),
        ("wait _ _ _ um here", "wait um/filler here/pause"),
    ],
)
def test_a_stumble_is_marked(text, expected):
    assert marked(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I like it. It is good",
        "she had had a very very long day",
        "three two two seven",
        "we meet again and again and again",
        "There is life. There is life without it",
        "I told you you were right",
        "what it is is that that word is red",
        "5 mm in the ER",
        "and then... nothing",
        "we shall fight them, we shall fight them",
        "_ _ _ two seconds _ _ is not long _ _ _",
    ],
)
def test_fluent_speech_is_not(text):
    assert "/" not in marked(text)


def test_a_filler_in_one_language_is_a_word_in_another():
    assert marked("er kommt äh um acht", "de") == "er kommt äh/filler um acht"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a", "a-", "b.", "c", "_", "_ _ _"]), max_size=20))
def test_each_long_pause_is_marked_once(parts):
    text = " ".join(parts)
    speech = spans.runs(np.array([part != "_" for part in text.split()], bool))
    assert marked(text).count("/pause") == len(long_pauses(speech))


def test_marking_and_comparing_load_no_model_library():
    script = "import sys, grading.speech.reading; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "grading.speech.disfluencies" in loaded
    assert not loaded & {"av", "faster_whisper", "scipy", "torch"}
