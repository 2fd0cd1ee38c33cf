"""What the slides' words tell about the words that were heard."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading import Criteria, judge
from grading.assessment import Section, Slide
from grading.content.slides.layout import Line, paragraphs, title_of
from grading.content.slides.mending import mend
from grading.content.slides.read_aloud import share_read_from
from grading.content.slides.titles import outline_from_titles
from grading.criteria import Band
from grading.features import HeardWord
from grading.features.provenance import RELEASED_PARTS
from grading.languages import join_words
from grading.pipeline.reuse import with_channel
from grading.vision.geometry import Box
from tests.synthetic_features import features

BULLET = "Cracks grow a little with each cycle of the load"


def heard(text, confidence=0.6, start=0):
    pieces = text.split() if text.isascii() else text
    return [
        HeardWord(w, start + n / 2, start + n / 2 + 0.4, confidence) for n, w in enumerate(pieces)
    ]


def mended(said, written, confidence=0.6):
    return join_words(w.word for w in mend(heard(said, confidence), [Slide(0, 60, written)]))


@pytest.mark.parametrize(
    ("said", "written", "expected"),
    [
        ("Winding machines, you see", "A vending machine", "Vending machines, you see"),
        ("a glass field.", "Grass fields", "a grass field."),
        ("a discreet variable", "Discrete variables", "a discrete variable"),
        ("in photosinthesis, light", "Photosynthesis", "in photosynthesis, light"),
        ("进入临届区域以后", "临界区域", "进入临界区域以后"),
    ],
)
def test_a_misheard_word_takes_the_slides_spelling(said, written, expected):
    assert mended(said, written) == expected


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("a winding road", "A vending machine"),
        ("a winding machine", "A vending machine\nWinding the spring"),
        ("a hypotonic solution", "Hypertonic solution"),
        ("nitrite ions", "Nitrate ions"),
        ("an alkene forms", "An alkane forms"),
        ("an alkyne forms", "An alkene forms"),
        ("the adsorbate layer", "Absorbate layer"),
        ("prices decrease slowly", "Prices increase slowly"),
        ("thirteen students", "Thirty students"),
        ("the afferent nerve", "Efferent nerve"),
        ("卖出股票", "买出股票"),
        ("这是一个例子", "显示一个例子"),
    ],
)
def test_a_word_that_may_have_been_said_stands(said, written):
    assert mended(said, written) == said


def test_a_word_that_the_recogniser_was_sure_of_stands():
    assert mended("a winding machine", "A vending machine", confidence=0.98) == "a winding machine"


VOCABULARY = ["winding", "vending", "machine", "Machine.", "the", "12", "C#", "it's", "界", "-"]
texts = st.lists(st.sampled_from(VOCABULARY), max_size=12).map(" ".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(texts, texts)
def test_mending_only_respells_and_the_share_read_is_a_share(said, written):
    words = [HeardWord(word, n, n + 0.5, 0.5) for n, word in enumerate(said.split())]
    slides = [Slide(0, 20, written)]
    after = mend(words, slides)
    assert [replace(w, word=w.heard_as or w.word, heard_as="") for w in after] == words
    assert all(w.word.lower() in written.lower() for w in after if w.heard_as)
    assert mend(after, slides) == after
    assert 0 <= (share_read_from(slides, after) or 0) <= 1


def test_slides_that_are_read_later_mend_stored_speech_but_not_a_reading_aloud():
    stored = features(words=tuple(heard("a winding machine sells water")))
    fresh = features(words=(), slides=(Slide(0, 60, "A vending machine sells water"),))
    result = judge(with_channel(fresh, "sound", stored), Criteria(text=fresh.slides[0].text))
    assert result.transcript[1].word == "vending"
    assert (result.reading[1].status, result.reading[1].heard) == ("changed", "winding")


@pytest.mark.parametrize(
    ("said", "written", "share"),
    [
        (BULLET, BULLET, 1),
        ("cracks grow a little um with each cycle of the load", BULLET, 1),
        (f"{BULLET} and so the part will in the end break apart", BULLET, 0.5),
        ("with every load cycle the cracks grow, and the load matters", BULLET, 0),
        ("裂纹随着每次加载而扩展", "裂紋隨著每次加載而擴展", 1),
        ("每次加载都会让裂纹扩展一点", "裂纹随着每次加载而扩展", 0),
    ],
)
def test_only_runs_of_the_slides_words_count_as_read(said, written, share):
    assert share_read_from([Slide(0, 30, written)], heard(said)) == share


def test_a_slide_that_is_not_on_the_screen_is_not_read_from():
    assert share_read_from([Slide(0, 30, BULLET)], heard(BULLET, start=60)) == 0


def test_a_teacher_can_limit_reading_from_slides():
    criteria = Criteria({"read_from_slides": Band(high=0.3)})
    talk = features(text=BULLET, slides=(Slide(0, 60, BULLET),))
    assert judge(talk, criteria).verdict == "unqualified"
    assert judge(replace(talk, slides=(Slide(0, 60, "Cracks"),)), criteria).verdict == "qualified"
    assert judge(talk, Criteria(waived=("picture",))).measures.read_from_slides is None


def test_a_talk_without_slides_reads_none_unless_nobody_could_tell():
    criteria = Criteria({"read_from_slides": Band(high=0.3)})
    without = judge(features(), criteria)
    assert (without.verdict, without.measures.read_from_slides) == ("qualified", None)
    dark = features(problems=["dark"], lost={"picture": np.array([[0.0, 60.0]])})
    for unread in (dark, features(made_by=RELEASED_PARTS)):
        assert judge(unread, criteria).verdict == "cannot_assess"


def test_the_outline_joins_slides_with_one_title_and_passes_over_brief_ones():
    slides = [(0, 9, "Causes"), (9, 20, "Causes"), (20, 22, "End"), (22, 30, ""), (30, 40, "End")]
    outline = outline_from_titles([Slide(start, end, "", title) for start, end, title in slides])
    assert outline == (Section(0, 30, "Causes"), Section(30, 40, "End"))
    assert outline_from_titles([Slide(0, 9, "", "Causes")]) == ()


def test_wrapped_lines_are_joined_within_their_column():
    lines = [
        Line("File Edit View", Box(0, 0, 0.3, 0.02)),
        Line("Fatigue", Box(0.1, 0.1, 0.4, 0.09)),
        Line("• Cracks begin at a", Box(0.1, 0.3, 0.6, 0.05)),
        Line("• Steel has a limit that", Box(1, 0.3, 0.6, 0.05)),
        Line("sharp corner", Box(0.13, 0.36, 0.4, 0.05)),
        Line("copper lacks", Box(1.03, 0.36, 0.4, 0.05)),
    ]
    found = paragraphs(reversed(lines))
    assert [each.text for each in found[2:]] == [
        "Cracks begin at a sharp corner",
        "Steel has a limit that copper lacks",
    ]
    assert title_of(found) == "Fatigue"
